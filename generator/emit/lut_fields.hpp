// The one list of the fields of a lookup table's shape, from which its header is written.
//
// A field that is added to the runtime's shape.hpp and not to this list is a compile error.
#pragma once

#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/lookup_names.hpp"

namespace warptab::emit {

template <class Member>
struct Field {
  const char* name;
  Member member;
};

/// A tuple of the fields that a struct declares itself, and the struct that it derives from, if any.
template <class Struct>
struct FieldList;

#define WARPTAB_FIELD(name) \
  Field<decltype(&Struct::name)> { #name, &Struct::name }
#define WARPTAB_FIELDS_OF(type, base, ...)                    \
  template <>                                                 \
  struct FieldList<lookup::type> {                            \
    using Struct = lookup::type;                              \
    using Base = base;                                        \
    static constexpr auto own = std::make_tuple(__VA_ARGS__); \
  }

// clang-format off
WARPTAB_FIELDS_OF(array, void,
    WARPTAB_FIELD(type), WARPTAB_FIELD(offset), WARPTAB_FIELD(records), WARPTAB_FIELD(width),
    WARPTAB_FIELD(number));
WARPTAB_FIELDS_OF(even_cells, void,
    WARPTAB_FIELD(origin), WARPTAB_FIELD(scale), WARPTAB_FIELD(offset), WARPTAB_FIELD(top), WARPTAB_FIELD(cells));
WARPTAB_FIELDS_OF(log_cells, void,
    WARPTAB_FIELD(first_binade), WARPTAB_FIELD(first_rest), WARPTAB_FIELD(in_unit), WARPTAB_FIELD(in_binade),
    WARPTAB_FIELD(in_binade_error));
WARPTAB_FIELDS_OF(binade_cells, void,
    WARPTAB_FIELD(sign), WARPTAB_FIELD(offset), WARPTAB_FIELD(split), WARPTAB_FIELD(first_piece),
    WARPTAB_FIELD(folded), WARPTAB_FIELD(fold), WARPTAB_FIELD(far_point), WARPTAB_FIELD(far_cells));
WARPTAB_FIELDS_OF(bucket_index, void,
    WARPTAB_FIELD(origin), WARPTAB_FIELD(scale), WARPTAB_FIELD(split), WARPTAB_FIELD(origin_place),
    WARPTAB_FIELD(top_place), WARPTAB_FIELD(slope_bits), WARPTAB_FIELD(fraction_bits), WARPTAB_FIELD(one_step),
    WARPTAB_FIELD(lists));
WARPTAB_FIELDS_OF(axis, void,
    WARPTAB_FIELD(spacing), WARPTAB_FIELD(outside), WARPTAB_FIELD(logarithmic), WARPTAB_FIELD(low), WARPTAB_FIELD(high),
    WARPTAB_FIELD(records), WARPTAB_FIELD(stride), WARPTAB_FIELD(last_cell), WARPTAB_FIELD(density),
    WARPTAB_FIELD(absolute), WARPTAB_FIELD(inward_cells), WARPTAB_FIELD(degree),
    WARPTAB_FIELD(knot_column), WARPTAB_FIELD(even), WARPTAB_FIELD(geometric), WARPTAB_FIELD(binades),
    WARPTAB_FIELD(index), WARPTAB_FIELD(buckets), WARPTAB_FIELD(knots), WARPTAB_FIELD(extents));
WARPTAB_FIELDS_OF(interpolant, void,
    WARPTAB_FIELD(method), WARPTAB_FIELD(outputs), WARPTAB_FIELD(terms), WARPTAB_FIELD(logarithmic),
    WARPTAB_FIELD(moderate_ratios), WARPTAB_FIELD(has_zeros), WARPTAB_FIELD(has_holes), WARPTAB_FIELD(solved_axis),
    WARPTAB_FIELD(falling));
WARPTAB_FIELDS_OF(grid, lookup::interpolant,
    WARPTAB_FIELD(inputs), WARPTAB_FIELD(member_stride), WARPTAB_FIELD(gathered), WARPTAB_FIELD(slopes),
    WARPTAB_FIELD(term_bits), WARPTAB_FIELD(values), WARPTAB_FIELD(axes));
WARPTAB_FIELDS_OF(signature, void,
    WARPTAB_FIELD(is_double), WARPTAB_FIELD(family), WARPTAB_FIELD(members), WARPTAB_FIELD(first_member));
WARPTAB_FIELDS_OF(shape, lookup::signature,
    WARPTAB_FIELD(inputs), WARPTAB_FIELD(outputs), WARPTAB_FIELD(shaped),
    WARPTAB_FIELD(main), WARPTAB_FIELD(shapers));
// clang-format on

#undef WARPTAB_FIELD
#undef WARPTAB_FIELDS_OF

/// Stands for the initialiser of any one field.
template <std::size_t>
struct AnyField {
  template <class T>
  operator T() const;
};

/// Whether a struct's braces take so many initialisers. A base takes one.
template <class Struct, std::size_t... I>
constexpr bool takes_initialisers(std::index_sequence<I...> /*count*/) {
  return requires { Struct{{AnyField<I>{}}...}; };
}

template <class Struct>
constexpr bool lists_every_field() {
  using List = FieldList<Struct>;
  constexpr std::size_t listed = std::tuple_size_v<decltype(List::own)> + (std::is_void_v<typename List::Base> ? 0 : 1);
  return takes_initialisers<Struct>(std::make_index_sequence<listed>{}) &&
         !takes_initialisers<Struct>(std::make_index_sequence<listed + 1>{});
}

template <class Struct, class Visit>
void for_each_field(const std::string& part, Struct& given, const std::remove_const_t<Struct>& other, Visit& visit);

template <class T, class Visit>
void visit_field(const std::string& part, const std::string& name, T& given, const std::remove_const_t<T>& other,
                 Visit& visit) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t i = 0; i < std::extent_v<T>; ++i) {
      visit_field(part, name + '[' + std::to_string(i) + ']', given[i], other[i], visit);
    }
  } else if constexpr (std::is_class_v<T>) {
    for_each_field(part + '.' + name, given, other, visit);
  } else {
    visit(part, name, given, other);
  }
}

/// Calls visit(part, name, value, other value) for each number in two structs of one type, however deep it lies.
/// A part is a path such as "table.main.axes[0]".
template <class Struct, class Visit>
void for_each_field(const std::string& part, Struct& given, const std::remove_const_t<Struct>& other, Visit& visit) {
  using List = FieldList<std::remove_const_t<Struct>>;
  static_assert(lists_every_field<std::remove_const_t<Struct>>(),
                "list each of this struct's fields in lut_fields.hpp");
  if constexpr (!std::is_void_v<typename List::Base>) {
    std::conditional_t<std::is_const_v<Struct>, const typename List::Base, typename List::Base>& base = given;
    for_each_field(part, base, other, visit);
  }
  std::apply(
      [&](auto... field) { (visit_field(part, field.name, given.*field.member, other.*field.member, visit), ...); },
      List::own);
}

}  // namespace warptab::emit
