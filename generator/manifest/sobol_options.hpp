// The keys of a [sobol.NAME] table.
#pragma once

#include "base/limits.hpp"
#include "base/sobol_names.hpp"
#include "manifest/table_options.hpp"

namespace warptab {

enum class Values { automatic, as_written, mirrored, m };

template <>
inline constexpr auto enum_names<Values> = std::to_array<Named<Values>>({
    {Values::automatic, "auto"},
    {Values::as_written, "as-written"},
    {Values::mirrored, "mirrored"},
    {Values::m, "m"},
});

enum class Identity { automatic, prepend, none };

template <>
inline constexpr auto enum_names<Identity> = std::to_array<Named<Identity>>({
    {Identity::automatic, "auto"},
    {Identity::prepend, "prepend"},
    {Identity::none, "none"},
});

/// A program that runs the recurrence on m keeps the excess bits of an m_k of 2^k or more, and they come back in later
/// columns. One that aligns its words first has lost them.
enum class Recurrence { m, aligned };

template <>
inline constexpr auto enum_names<Recurrence> = std::to_array<Named<Recurrence>>({
    {Recurrence::m, "m"},
    {Recurrence::aligned, "aligned"},
});

enum class StoredBy { dimension, column };

template <>
inline constexpr auto enum_names<StoredBy> = std::to_array<Named<StoredBy>>({
    {StoredBy::dimension, "dimension"},
    {StoredBy::column, "column"},
});

enum class RecordField : char {
  dimension = 'd',
  degree = 's',
  coefficients = 'a',
  polynomial = 'p',
  starting_values = 'm'
};

template <>
inline constexpr auto enum_names<RecordField> = std::to_array<Named<RecordField>>({
    {RecordField::dimension, "d"},
    {RecordField::degree, "s"},
    {RecordField::coefficients, "a"},
    {RecordField::polynomial, "p"},
    {RecordField::starting_values, "m"},
});

enum class Surplus { keep, ignore };

template <>
inline constexpr auto enum_names<Surplus> = std::to_array<Named<Surplus>>({
    {Surplus::keep, "keep"},
    {Surplus::ignore, "ignore"},
});

enum class FirstPoint { exact, rounded_to_float };

template <>
inline constexpr auto enum_names<FirstPoint> = std::to_array<Named<FirstPoint>>({
    {FirstPoint::exact, "exact"},
    {FirstPoint::rounded_to_float, "float"},
});

enum class Like { curand, scipy, pytorch, boost, gsl, quantlib, quantlib_burley, mkl };

template <>
inline constexpr auto enum_names<Like> = std::to_array<Named<Like>>({
    {Like::curand, "curand"},
    {Like::scipy, "scipy"},
    {Like::pytorch, "pytorch"},
    {Like::boost, "boost"},
    {Like::gsl, "gsl"},
    {Like::quantlib, "quantlib"},
    {Like::quantlib_burley, "quantlib-burley"},
    {Like::mkl, "mkl"},
});

template <>
inline constexpr auto enum_names<order> = std::to_array<Named<order>>({
    {order::gray, "gray"},
    {order::natural, "natural"},
});

template <>
inline constexpr auto enum_names<output> = std::to_array<Named<output>>({
    {output::uniform_double, "double"},
    {output::uniform_float, "float"},
    {output::raw, "raw"},
    {output::normal_float, "normal-float"},
    {output::normal_double, "normal-double"},
});

template <>
inline constexpr auto enum_names<normal_method> = std::to_array<Named<normal_method>>({
    {normal_method::table, "table"},
    {normal_method::curand, "curand"},
    {normal_method::acklam, "acklam"},
});

}  // namespace warptab

namespace warptab::manifest {

struct SobolOptions : TableOptions {
  explicit SobolOptions(std::string name = "table", Location where = {});

  Option<std::uint64_t> dimensions{*this, "dimensions", "number of dimensions; default: all",
                                   Range{1, limits::dimensions}};
  Option<std::uint64_t> first_dimension{*this, "first_dimension", "first dimension to take", 1,
                                        Range{1, limits::dimensions}};
  Option<std::uint64_t> bits{*this, "bits", "bits in a direction number; default: the table's own, or 32",
                             Range{1, 64}};
  Option<std::uint64_t> columns{*this, "columns", "direction numbers in a dimension; default: the table's own",
                                Range{1, 64}};
  Option<Values> values{*this, "values", "how to read the words of a matrix", Values::automatic};
  Option<Identity> identity{*this, "identity", "whether to prepend a missing dimension 1", Identity::automatic};
  Option<Recurrence> recurrence{
      *this, "recurrence",
      "whether the recurrence runs on m or on left-aligned words; it matters only if an m_k is 2^k or more"};
  Option<StoredBy> stored_by{*this, "stored_by", "what the rows of a stored matrix are; default: inferred"};
  ListOption<RecordField> fields{*this, "fields",
                                 "what each field of a record, or each array in symbol, holds; default: inferred"};
  Option<Surplus> surplus{*this, "surplus",
                          "what to do with starting values beyond the polynomial's degree; default: inferred"};

  Option<warptab::order> order{*this, "order", "order of the points", warptab::order::gray};
  Option<std::uint64_t> first_index{*this, "first_index", "index of the point at position 0; default: 0"};
  Option<std::uint64_t> last_index{*this, "last_index",
                                   "last index that may be used; default: the last that the columns reach"};
  ListOption<std::uint64_t> far_indices{*this, "far_indices",
                                        "indices past last_index that sample and verify still give"};
  Option<FirstPoint> first_point{*this, "first_point", "float: round the doubles at index 0 to float, as PyTorch does",
                                 FirstPoint::exact};
  Option<warptab::output> output{*this, "output", "the kind of number that each coordinate becomes; default: double"};
  Option<KeyValue> mapping{*this, "mapping",
                           "how a word x becomes a uniform number: truncate, or an expression in x; default: truncate"};
  Option<normal_method> normal{*this, "normal", "how a word becomes a normal number; default: table"};
  Option<KeyValue> scramble{*this, "scramble", "none (the default), shift, lms, owen, or an LDData file"};
  Option<std::uint64_t> seed{*this, "seed",
                             "seed of the scramble, or with like that library's own; default: 0, or none with like"};
  ListOption<KeyValue> shift{*this, "shift", "digital shift: a word for each dimension, or an LDData file"};
  Option<Like> like{*this, "like", "take the defaults of this library's stream"};
  Option<std::uint64_t> rng{*this, "rng", "with like = scipy: its argument rng, which gives another stream than seed"};
  Option<std::uint64_t> scramble_seed{*this, "scramble_seed", "with like = quantlib-burley: the seed of its scramble",
                                      43};
};

}  // namespace warptab::manifest
