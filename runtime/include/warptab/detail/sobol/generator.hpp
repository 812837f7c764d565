// One dimension of a stream, drawn number by number, as with cuRAND's device API.
#pragma once

#include <warptab/detail/sobol/stream.hpp>

namespace warptab {

/// Belongs to one thread, on the host or the device. A draw past the table's end is an error or a trap.
/// Where a thread needs whole points, for_each_point is several times as fast.
template <class Table>
class sobol_generator : detail::expect_sobol<Table> {
  using table_type = detail::conditional<detail::is_sobol<Table>, Table, sobol_view<u32>>;

 public:
  using word_type = typename table_type::word_type;

  WARPTAB_HOST_DEVICE explicit sobol_generator(u64 dimension = 0, u64 position = 0)
      : sobol_generator(table_type{}, dimension, position) {}

  /// For a table that is an object: a scrambled one, a staged one or a view.
  WARPTAB_HOST_DEVICE sobol_generator(const table_type& table, u64 dimension, u64 position = 0)
      : table_(table),
        index_(static_cast<index_type>(detail::checked_index(table.rules(), {position, 1}))),
        dimension_(detail::checked_dimension(table, dimension)),
        word_(detail::combine_in_step(table, dimension_, code(index_)) ^ table.shift(dimension_)) {}

  /// Each draws the next number.
  WARPTAB_HOST_DEVICE word_type word() {
    detail::require(!ended_, status::out_of_range, "the generator is past the table's last position, %llu",
                    table_.rules().last_index - table_.rules().first_index);
    word_type drawn = word_;
    if constexpr (detail::may_be_shuffled<table_type>()) {
      if (table_.rules().shuffled) drawn = detail::shuffled_word(table_, dimension_, index_);
    }
    drawn = detail::scrambled_word(table_, dimension_, drawn);
    ended_ = index_ == table_.rules().last_index;
    if (!ended_) step();
    return drawn;
  }
  template <class Real = float>
  WARPTAB_HOST_DEVICE Real uniform() {
    const u64 index = index_;
    return detail::uniform_of<Real>(table_, index, word());
  }
  template <class Real = float>
  WARPTAB_HOST_DEVICE Real normal() {
    return detail::normal_of<Real>(table_, word());
  }
  template <class Law>
  WARPTAB_HOST_DEVICE typename Law::value_type draw(const Law& law) {
    if constexpr (detail::is_distribution<Law>) {
      return law.of(table_, word());
    } else {
      static_cast<void>(detail::expect_distribution<Law>{});
      return {};
    }
  }

  /// Passes over `count` numbers, in at most one step for each column.
  WARPTAB_HOST_DEVICE void skip(u64 count) {
    ended_ = ended_ || count > table_.rules().last_index - index_;
    if (ended_) return;
    const auto next = static_cast<index_type>(index_ + count);
    word_ ^= detail::combine(table_, dimension_, code(index_ ^ next));
    index_ = next;
  }

 private:
  using index_type = typename table_type::index_type;

  WARPTAB_HOST_DEVICE index_type code(index_type index) const {
    return detail::index_code(index, table_.rules().order);
  }

  WARPTAB_HOST_DEVICE void step() {
    const index_type previous = index_++;
    word_ ^= table_.rules().order == detail::order::gray ? table_.direction(dimension_, detail::lowest_bit(index_))
                                                         : detail::combine(table_, dimension_, previous ^ index_);
  }

  table_type table_;
  bool ended_ = false;
  index_type index_;
  u32 dimension_;
  word_type word_;
};

template <class Table>
sobol_generator(const Table&, u64, u64 = 0) -> sobol_generator<Table>;

}  // namespace warptab
