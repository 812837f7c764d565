// Chooses the memory that a lookup reads.
//
// A source's `apply<Job>(arguments...)` gives `Job::run(memory, arguments...)`, where `Memory::form` is the form that
// the memory holds. A job is a struct, because NVRTC would take a generic lambda for host code.
#pragma once

#include <warptab/detail/lut/either_memory.hpp>
#include <warptab/detail/lut/warp_memory.hpp>
#include <warptab/detail/tuple.hpp>

namespace warptab::detail::lookup {

/// The direct form, which the calling code finds by itself.
template <class Direct>
struct direct_source {
  template <class Job, class... Arguments>
  WARPTAB_HOST_DEVICE auto apply(Arguments... arguments) const {
    return Job::run(global_memory<Direct>::found_alone(), arguments...);
  }
};

template <class Form>
using memory_for = conditional<Form::held_in == storage::shared, shared_memory<Form>,
                               conditional<Form::held_in == storage::warp, warp_memory<Form>, global_memory<Form>>>;

/// Whether either_memory serves the direct form and the first staged one.
template <class Direct, class... Staged>
inline constexpr bool needs_no_branch = false;
template <class Direct, class First, class... Others>
inline constexpr bool needs_no_branch<Direct, First, Others...> =
    read_alike<Direct, First>&& is_short_lookup(Direct::describe());

/// The form that a launch chose. All threads of a block take the same branch, and where the choice is a constant, as
/// in the usual kernel of for_each, there is none.
template <class Direct, class Staged = forms<>>
struct chosen_source;

template <class Direct, class... Staged>
struct chosen_source<Direct, forms<Staged...>> {
  using direct_memory = conditional<needs_no_branch<Direct, Staged...>, either_memory<Direct>, global_memory<Direct>>;

  direct_memory direct;
  /// As placement::form.
  u32 form = 0;
  tuple<memory_for<Staged>...> staged{};
  /// Whether `direct` stands in for the first staged form too. It is a constant, so that branch folds away.
  bool skips_first = false;

  template <class Job, int Next = 0, class... Arguments>
  WARPTAB_HOST_DEVICE auto apply(Arguments... arguments) const {
    if constexpr (Next == static_cast<int>(sizeof...(Staged))) {
      return Job::run(direct, arguments...);
    } else {
      if (form == Next + 1 && !(Next == 0 && skips_first)) return Job::run(staged.template get<Next>(), arguments...);
      return apply<Job, Next + 1>(arguments...);
    }
  }
};

}  // namespace warptab::detail::lookup
