// Points made inside the caller's kernel, with no buffer.
#pragma once

#include <warptab/sobol/point_state.hpp>
#include <warptab/sobol/scrambled_copy.hpp>
#include <warptab/sobol/staged_normals.hpp>
#include <warptab/static_for.hpp>

namespace warptab {

/// How for_each_point holds a point. Every form gives the same points.
namespace form {

/// Chooses from the size of a point: registers up to 128 words of 32 bits, then shared, then direct.
struct automatic {};
/// An instruction for each coordinate, and a register. A dimension that is not a constant once loops are unrolled
/// moves the point to local memory.
/// More copies of the body speed up a short one, and slow down one whose copies overflow the instruction cache.
template <int Copies = 1>
struct registers {};
/// About three instructions for each coordinate, no registers, and up to 16 KiB of static shared memory.
struct shared {};
/// Random access for each coordinate that is read: the form for a body that reads few of many.
struct direct {};

}  // namespace form

/// What for_each_point passes to its body. It is valid during that call. Dimensions count from 0.
template <class Table, class Words>
class sobol_point {
 public:
  using word_type = typename Table::word_type;

  WARPTAB_HOST_DEVICE sobol_point(const Table& table, const Words& words, u64 index)
      : table_(table), words_(words), index_(index) {}

  WARPTAB_HOST_DEVICE u64 position() const { return index_ - table_.rules().first_index; }

  WARPTAB_HOST_DEVICE word_type word(u64 dimension) const {
    const u32 d = detail::checked_dimension(table_, dimension);
    if (table_.randomisation().kind == scramble::shift) return words_(d);
    return detail::dimension_scramble<word_type>(table_, d)(words_(d));
  }
  template <class Real = float>
  WARPTAB_HOST_DEVICE Real uniform(u64 dimension) const {
    return to_uniform_at<Real>(index_, word(dimension), table_.rules());
  }
  template <class Real = float>
  WARPTAB_HOST_DEVICE Real normal(u64 dimension) const {
    return to_normal<Real>(word(dimension), table_.rules());
  }
  /// The same number, sooner: `staged` is what stage() gives for warptab::normals<Real>.
  template <class Real>
  WARPTAB_HOST_DEVICE Real normal(u64 dimension, const normals<Real>& staged) const {
    return staged(word(dimension), table_.rules());
  }

 private:
  const Table& table_;
  const Words& words_;
  u64 index_;
};

namespace detail {

template <class Table>
inline constexpr int point_registers = Table::fixed_dimensions * sizeof(typename Table::word_type) / 4;

/// From `first` to `last`, both included, since the count of a whole table does not fit its index type.
template <class Index>
struct interval {
  Index first;
  Index last;

  WARPTAB_HOST_DEVICE bool contains(Index index) const { return first <= index && index <= last; }
  template <int Size>
  WARPTAB_HOST_DEVICE interval rows() const {
    return {first / Size, last / Size};
  }
  /// Whether part `part` has anything, in an even split.
  WARPTAB_HOST_DEVICE bool reaches(u64 part) const { return part <= last - first; }
  WARPTAB_HOST_DEVICE interval part(u64 part, u64 parts) const {
    const u64 size = (last - first) / parts;
    const u64 longer = (last - first) % parts + 1;
    const auto start = static_cast<Index>(first + part * size + (part < longer ? part : longer));
    return {start, static_cast<Index>(start + size - (part < longer ? 0 : 1))};
  }
};

/// Gives each lane the index whose code is its row's code followed by its own. In Gray order that takes the odd rows
/// backwards, and leaves one column to change from row to row.
template <int Lanes, class Index>
struct row_order {
  order sequence;

  WARPTAB_HOST_DEVICE Index index(Index row, u32 lane) const {
    return row * Lanes + (sequence == order::gray && row % 2 != 0 ? Lanes - 1 - lane : lane);
  }
  WARPTAB_HOST_DEVICE u32 lane_code(u32 lane) const { return index_code(lane, sequence); }
  WARPTAB_HOST_DEVICE Index code(Index row) const { return index_code(row, sequence) * Lanes; }
  /// The columns in which a row differs from the one before.
  WARPTAB_HOST_DEVICE Index step_to(Index row) const { return code(row ^ (row - 1)); }
};

/// Visits one lane of the `Rows` rows from `first`, a multiple of that, through `Copies` copies of the body.
/// The steps between these rows are constants.
WARPTAB_CALLS_USER_CODE
template <int Rows, int Copies, class Table, class Walk, class Index, class Body>
WARPTAB_HOST_DEVICE void walk_block(const Table& table, register_state<Table>& state, Walk walk, Index first, u32 lane,
                                    Body& body) {
  if constexpr (Rows == 1) {
    body(sobol_point<Table, register_state<Table>>(table, state, walk.index(first, lane)));
  } else {
#ifdef __CUDA_ARCH__
#pragma unroll(Copies > 1 ? 2 : 1)
#endif
    for (int half = 0; half < 2; ++half) {
      walk_block<Rows / 2, Copies, Table, Walk, Index>(table, state, walk, first + half * (Rows / 2), lane, body);
      if (half == 0) state.flip_known(walk.step_to(Rows / 2));
    }
  }
}

/// Visits one lane of some rows, in blocks where it can.
template <int Lanes, int Copies, class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void walk_rows(const Table& table, interval<Index> wanted, interval<Index> rows, u32 lane,
                                   Body& body) {
  constexpr int rolled_block = point_registers<Table> <= 64 ? 8 : 4;
  constexpr int block = !Table::is_known || Lanes == 1 ? 1 : Copies > 1 ? Copies : rolled_block;
  const row_order<Lanes, Index> walk{table.rules().order};
  register_state<Table> state(table, walk.code(rows.first) ^ walk.lane_code(lane));
  for (Index row = rows.first;; ++row) {
    if constexpr (block > 1) {
      // These rows are whole: they start in the range, and a later one is in it too.
      if (row % block == 0 && row * Lanes >= wanted.first) {
        for (; rows.last - row >= block; row += block) {
          walk_block<block, Copies>(table, state, walk, row, lane, body);
          state.flip(walk.step_to(row + block), walk.step_to(block) % (block * Lanes));
        }
      }
    }
    if (wanted.contains(walk.index(row, lane))) walk_block<1, 1>(table, state, walk, row, lane, body);
    if (row == rows.last) return;
    state.flip(walk.step_to(row + 1), 0);
  }
}

template <class Warp, int Copies, class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::registers<Copies>, const Table& table, interval<Index> wanted, Body& body) {
  static_assert(Copies >= 1 && Copies <= 16 && (Copies & (Copies - 1)) == 0, "Copies is 1, 2, 4, 8 or 16");
  constexpr int lanes = Warp::size;
  const interval<Index> rows = wanted.template rows<lanes>();
  // Any consecutive threads of the grid serve as a warp. A grid smaller than one takes its lanes in turn.
  const u64 threads = grid::blocks() * grid::block_size();
  const u64 warps = threads < lanes ? 1 : threads / lanes;
  for (u64 thread = grid::block() * grid::block_size() + grid::thread(); thread < warps * lanes; thread += threads) {
    if (!rows.reaches(thread / lanes)) return;
    walk_rows<lanes, Copies>(table, wanted, rows.part(thread / lanes, warps), thread % lanes, body);
  }
}

WARPTAB_CALLS_USER_CODE
template <class Warp, class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::shared, const Table& table, interval<Index> wanted, Body& body) {
  using state_type = shared_state<Table, Warp>;
  static_assert(state_type::slots >= 1, "a point of more than 16 KiB needs form::direct");
  const row_order<Warp::size, Index> walk{table.rules().order};
  // Only whole warps take part, unless the block is smaller than one.
  const u32 lanes = grid::block_size() < Warp::size ? grid::block_size() : Warp::size;
  const u32 whole_warps = grid::block_size() / lanes;
  const u32 slots = whole_warps < state_type::slots ? whole_warps : state_type::slots;
  const u32 slot = grid::thread() / Warp::size;
  const interval<Index> all_rows = wanted.template rows<Warp::size>();
  if (slot >= slots || !all_rows.reaches(grid::block() * slots + slot)) return;

  const interval<Index> rows = all_rows.part(grid::block() * slots + slot, grid::blocks() * slots);
  state_type state(table, slot, lanes, walk.code(rows.first));
  for (Index row = rows.first;; ++row) {
    for (u32 lane = Warp::lane(); lane < Warp::size; lane += lanes) {
      const Index index = walk.index(row, lane);
      const auto words = state.of_lane(walk.lane_code(lane));
      if (wanted.contains(index)) body(sobol_point<Table, decltype(words)>(table, words, index));
    }
    if (row == rows.last) return;
    state.flip(walk.step_to(row + 1));
  }
}

template <class Table>
struct direct_words {
  const Table& table;
  typename Table::index_type code;

  WARPTAB_HOST_DEVICE typename Table::word_type operator()(u32 dimension) const {
    return origin(table, dimension) ^ combine(table, dimension, code);
  }
};

WARPTAB_CALLS_USER_CODE
template <class Warp, class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::direct, const Table& table, interval<Index> wanted, Body& body) {
  const u64 threads = grid::blocks() * grid::block_size();
  for (u64 i = grid::block() * grid::block_size() + grid::thread(); wanted.reaches(i); i += threads) {
    const auto index = static_cast<Index>(wanted.first + i);
    const direct_words<Table> words{table, index_code(index, table.rules().order)};
    body(sobol_point<Table, direct_words<Table>>(table, words, index));
  }
}

template <class Warp, class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::automatic, const Table& table, interval<Index> wanted, Body& body) {
  constexpr int size = point_registers<Table>;
  if constexpr (size == 0 || (size > 4096 && Warp::size > 1)) {
    visit<Warp>(form::direct{}, table, wanted, body);
  } else if constexpr (size > 128 && Warp::size > 1) {
    visit<Warp>(form::shared{}, table, wanted, body);
  } else {
    // At most 128 coordinates' worth of code, which the instruction cache holds even if each becomes a normal.
    constexpr int copies = size <= 8 ? 16 : size <= 16 ? 8 : size <= 32 ? 4 : 1;
    visit<Warp>(form::registers<copies>{}, table, wanted, body);
  }
}

}  // namespace detail

/// Calls body(point) once for each position of `points`, in some thread and in no promised order.
///
/// Every thread of the launch, whose shape is free, must call it with the same table and range. The body may diverge
/// and return early, but must not wait for other threads. On the host it is a plain loop, in order.
/// A range past the table's end is an error on the host and a trap on the device, before any call.
template <class Form = form::automatic, class Table, class Body>
WARPTAB_HOST_DEVICE void for_each_point(const Table& table, range points, Body&& body) {
  using index_type = typename Table::index_type;
  const u64 first = detail::checked_index(table.rules(), points);
  if (points.count == 0) return;
  const detail::interval<index_type> wanted{static_cast<index_type>(first),
                                            static_cast<index_type>(first + points.count - 1)};
  if constexpr (warp<Table::warp_size>::size > 1 && detail::wants_scrambled_copy(static_cast<const Table*>(nullptr))) {
    detail::visit<warp<Table::warp_size>>(Form{}, detail::scrambled_copy<Table>(table), wanted, body);
  } else {
    detail::visit<warp<Table::warp_size>>(Form{}, table, wanted, body);
  }
}

template <class Table, class Form = form::automatic, class Body>
WARPTAB_HOST_DEVICE void for_each_point(range points, Body&& body) {
  for_each_point<Form>(Table{}, points, body);
}

}  // namespace warptab
