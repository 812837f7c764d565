// One point of a stream, as the caller's code reads it.
#pragma once

#include <warptab/detail/sobol/staged_normals.hpp>

namespace warptab::detail {

/// What for_each_point passes to its body. It is valid during that call. Dimensions count from 0.
/// `Words` gives a dimension's word before its final scramble. `converts` is set once a word becomes a number.
template <class Table, class Words>
class sobol_point {
 public:
  using word_type = typename Table::word_type;

  WARPTAB_HOST_DEVICE sobol_point(const Table& table, const Words& words, u64 index, bool* converts = nullptr)
      : table_(table), words_(words), index_(index), converts_(converts) {}

  WARPTAB_HOST_DEVICE u64 position() const { return index_ - table_.rules().first_index; }

  template <class Dimension>
  WARPTAB_HOST_DEVICE word_type word(Dimension dimension) const {
    const u32 d = checked_dimension(table_, dimension);
    const word_type held = words_(d);
    if constexpr (has_scramble<Table, scramble::shift>) {
      return held;
    } else {
      return table_.randomisation().kind == scramble::shift ? held : scrambled_word(table_, d, held);
    }
  }
  template <class Real = float, class Dimension>
  WARPTAB_HOST_DEVICE Real uniform(Dimension dimension) const {
    note_conversion();
    return uniform_of<Real>(table_, index_, word(dimension));
  }
  template <class Real = float, class Dimension>
  WARPTAB_HOST_DEVICE Real normal(Dimension dimension) const {
    note_conversion();
    return normal_of<Real>(table_, word(dimension));
  }
  /// The same number, sooner: `staged` is what stage() gives for warptab::normals<Real>.
  template <class Real, class Dimension>
  WARPTAB_HOST_DEVICE Real normal(Dimension dimension, const normals<Real>& staged) const {
    note_conversion();
    return staged.of(table_, word(dimension));
  }
  /// A draw from a generated distribution, or from what stage() gives for one. It uses all bits of the word.
  template <class Dimension, class Law>
  WARPTAB_HOST_DEVICE typename Law::value_type draw(Dimension dimension, const Law& law) const {
    note_conversion();
    if constexpr (is_distribution<Law>) {
      return law.of(table_, word(dimension));
    } else {
      static_cast<void>(expect_distribution<Law>{});
      return {};
    }
  }

 private:
  WARPTAB_HOST_DEVICE void note_conversion() const {
    if (converts_ != nullptr) *converts_ = true;
  }

  const Table& table_;
  const Words& words_;
  u64 index_;
  bool* converts_;
};

}  // namespace warptab::detail
