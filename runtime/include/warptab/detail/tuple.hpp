// A tuple that structured bindings can unpack, without the standard header that NVRTC lacks.
#pragma once

#include <warptab/detail/config.hpp>

#ifdef __CUDACC_RTC__
namespace std {
template <class T>
struct tuple_size;
template <decltype(sizeof 0) Index, class T>
struct tuple_element;
}  // namespace std
#else
#include <utility>
#endif

namespace warptab::detail {

template <int... Index>
struct indexes {};
template <int Count, int... Index>
struct count_down : count_down<Count - 1, Count - 1, Index...> {};
template <int... Index>
struct count_down<0, Index...> {
  using type = indexes<Index...>;
};
template <int Count>
using first_indexes = typename count_down<Count>::type;

template <int Index, class T>
struct slot {
  T value;
};

template <int Index, class T>
WARPTAB_HOST_DEVICE const slot<Index, T>& slot_at(const slot<Index, T>& found) {
  return found;
}

template <class Indexes, class... T>
struct slots;
template <int... Index, class... T>
struct slots<indexes<Index...>, T...> : slot<Index, T>... {
  template <int Wanted>
  WARPTAB_HOST_DEVICE const auto& get() const {
    return slot_at<Wanted>(*this).value;
  }
};

template <class... T>
using tuple = slots<first_indexes<sizeof...(T)>, T...>;

}  // namespace warptab::detail

template <class Indexes, class... T>
struct std::tuple_size<warptab::detail::slots<Indexes, T...>> {
  static constexpr decltype(sizeof 0) value = sizeof...(T);
};

template <decltype(sizeof 0) Index, class Indexes, class... T>
struct std::tuple_element<Index, warptab::detail::slots<Indexes, T...>> {
  template <class Found>
  WARPTAB_HOST_DEVICE static Found type_of(const warptab::detail::slot<Index, Found>*);
  using type = const decltype(type_of(static_cast<warptab::detail::slots<Indexes, T...>*>(nullptr)));
};

// For `const auto [...]`. Elsewhere the standard library supplies these.
#ifdef __CUDACC_RTC__
template <class Indexes, class... T>
struct std::tuple_size<const warptab::detail::slots<Indexes, T...>>
    : std::tuple_size<warptab::detail::slots<Indexes, T...>> {};

template <decltype(sizeof 0) Index, class Indexes, class... T>
struct std::tuple_element<Index, const warptab::detail::slots<Indexes, T...>>
    : std::tuple_element<Index, warptab::detail::slots<Indexes, T...>> {};
#endif
