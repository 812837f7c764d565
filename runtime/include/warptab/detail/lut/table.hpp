// The types of a generated lookup table, and how it takes part in a launch.
#pragma once

#include <warptab/detail/lut/accessor.hpp>
#include <warptab/detail/lut/sources.hpp>
#include <warptab/detail/table_set.hpp>

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <warptab/detail/lut/texture.cuh>
#endif

namespace warptab::detail {
namespace lookup {

/// The base of a generated table. It is empty, and reads the direct form on the host or on the device.
template <class Plan>
class table : public accessor<typename Plan::direct, direct_source<typename Plan::direct>> {
 public:
  using lookup_plan = Plan;

  /// The table for code that is compiled without its header, such as libwarptab.
  WARPTAB_HOST_DEVICE static view host_view() {
    return {&shape_of<typename Plan::direct>(), data_of<typename Plan::direct>()};
  }
};

/// A table that knows where its data is: warptab::staged, or with no staged forms warptab::device_table.
template <class Plan, class Staged>
class placed_table : public accessor<typename Plan::direct, chosen_source<typename Plan::direct, Staged>> {
  using direct = typename Plan::direct;
  using source = chosen_source<direct, Staged>;

 public:
  WARPTAB_HOST_DEVICE explicit placed_table(const source& from) : accessor<direct, source>(from) {}
  /// One that reads as a direct call does, so that a function written for a staged table can be called anywhere.
  WARPTAB_HOST_DEVICE placed_table(const table<Plan>&)
      : placed_table(source{typename source::direct_memory(global_memory<direct>::found_alone())}) {}
};

#ifndef __CUDACC_RTC__
/// A form's handles on the current device.
template <class Form, class Handles = handles<needs_handles<Form>>>
WARPTAB_HIDDEN Handles handles_of() {
  Handles found{};
#ifdef __CUDACC__
  if constexpr (Form::linked) found.data = Form::on_device();
  if constexpr (Form::held_in == storage::texture) found.texture = texture_of<Form>();
#endif
  return found;
}
#endif

template <class Plan, class Options>
inline constexpr bool has_copies = false;
template <class Plan, int... Option>
inline constexpr bool has_copies<Plan, indexes<Option...>> = ((Plan::options[Option].place.arrays[0].copies > 1) ||
                                                              ...);

template <class Plan, class Staged = typename Plan::staged>
struct table_staging;

/// See detail::staging for what these members mean.
template <class Plan, class... Staged>
struct table_staging<Plan, forms<Staged...>> {
  using direct = typename Plan::direct;
  using object = placed_table<Plan, forms<Staged...>>;
  using staged_handles = handles<(false || ... || needs_handles<Staged>)>;

  struct view {
    handles<needs_handles<direct>> of_direct;
    staged_handles of_staged;
    decltype(Plan::options[0].place) place;
  };

  static constexpr bool may_use_shared = (false || ... || (Staged::held_in == storage::shared));
  static constexpr int option_count = sizeof Plan::options / sizeof Plan::options[0];
  /// A texture or a warp's registers are asked for by name, and take no room, so they are the only option.
  static constexpr bool has_choice = option_count > 1;
  static constexpr u32 shared_budget = Plan::shared_budget;

#ifndef __CUDACC_RTC__
  static staging_cost cost(int option) { return Plan::options[option].cost; }
  static bool is_usual(int option) { return Plan::options[option].place.form == usual_form; }

  WARPTAB_HIDDEN static view view_for(int option) {
    view found{handles_of<direct>(), {}, Plan::options[option].place};
    [[maybe_unused]] u32 form = 0;
    ((++form == found.place.form ? void(found.of_staged = handles_of<Staged, staged_handles>()) : void()), ...);
    return found;
  }
#endif

  template <bool Usual>
  WARPTAB_HOST_DEVICE static void fill([[maybe_unused]] const view& from_host, [[maybe_unused]] unsigned char* shared,
                                       [[maybe_unused]] thread_team team) {
    [[maybe_unused]] u32 form = 0;
    ((++form == form_of<Usual>(from_host) ? fill_form<Staged>(from_host, shared, team) : void()), ...);
  }

  template <bool Usual, bool AnyShared>
  WARPTAB_HOST_DEVICE static object attach(const view& from_host, [[maybe_unused]] unsigned char* shared, thread_team) {
    using source = chosen_source<direct, forms<Staged...>>;
    constexpr bool moves = !Usual && needs_no_branch<direct, Staged...>;
    typename source::direct_memory memory(global_memory<direct>{from_host.of_direct});
    if constexpr (moves && AnyShared) {
      if (from_host.place.form == 1) memory.move_to(place_of(from_host), shared);
    }
    return object(source{memory, form_of<Usual>(from_host), {{open<Staged, AnyShared>(from_host, shared)}...}, moves});
  }

 private:
  static constexpr u32 usual_form = sizeof...(Staged) == 0 ? 0 : 1;

  /// Where no option has copies, the compiler learns so, and the stride between records becomes a constant.
  WARPTAB_HOST_DEVICE static auto place_of(const view& from_host) {
    auto place = from_host.place;
    if constexpr (!has_copies<Plan, first_indexes<option_count>>) place.arrays[0].copies = 1;
    return place;
  }

  template <bool Usual>
  WARPTAB_HOST_DEVICE static u32 form_of(const view& from_host) {
    return Usual || !has_choice ? usual_form : from_host.place.form;
  }

  template <class Form>
  WARPTAB_HOST_DEVICE static void fill_form([[maybe_unused]] const view& from_host,
                                            [[maybe_unused]] unsigned char* shared, [[maybe_unused]] thread_team team) {
    if constexpr (Form::held_in == storage::shared) {
      shared_memory<Form>::fill(from_host.of_staged, place_of(from_host), shared, team);
    }
  }

  template <class Form, bool AnyShared>
  WARPTAB_HOST_DEVICE static memory_for<Form> open([[maybe_unused]] const view& from_host,
                                                   [[maybe_unused]] unsigned char* shared) {
    if constexpr (Form::held_in == storage::shared && !AnyShared) {
      return {};
    } else if constexpr (Form::held_in == storage::shared) {
      return shared_memory<Form>(from_host.of_staged, place_of(from_host), shared);
    } else if constexpr (Form::held_in == storage::warp) {
      return warp_memory<Form>::loaded();
    } else {
      return global_memory<Form>(from_host.of_staged);
    }
  }
};

}  // namespace lookup

template <class Table>
struct staging<Table, typename Table::lookup_plan::is_plan> : lookup::table_staging<typename Table::lookup_plan> {};

}  // namespace warptab::detail
