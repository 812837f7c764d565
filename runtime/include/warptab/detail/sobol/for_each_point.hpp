// Points made inside the caller's kernel, with no buffer.
#pragma once

#include <warptab/detail/sobol/point.hpp>
#include <warptab/detail/sobol/register_point.hpp>
#include <warptab/detail/sobol/shared_point.hpp>

namespace warptab {

/// How for_each_point holds a point. Every form gives the same points.
namespace form {

/// Chooses from the size of a point: registers up to 128 words of 32 bits, then shared, then direct. Shared starts
/// above 40 words if the table's output is a normal, or under a run-time Owen scramble.
struct automatic {};
/// An instruction for each coordinate, and a register. A dimension that is not a constant once loops are unrolled
/// moves the point to local memory.
/// More copies of the body speed up a short one, and slow down one whose copies overflow the instruction cache.
/// A body that reads uniforms or normals, and not only words, gets the second count.
template <int Copies = 1, int CopiesIfConverting = Copies>
struct registers {};
/// About three instructions for each coordinate, no registers, and up to 16 KiB of static shared memory.
struct shared {};
/// Random access for each coordinate that is read: the form for a body that reads few of many.
struct direct {};

}  // namespace form

namespace detail {

template <class Table>
inline constexpr int point_registers = Table::fixed_dimensions * sizeof(typename Table::word_type) / 4;

/// The threads that share a range of points: `blocks` blocks, of which the caller's is number `block`.
///
/// A kernel that starts with `if (i >= n) return;` has lost threads by the time it asks for points. Within a block,
/// those that remain do the work of the others. A block that has gone altogether cannot be seen, so where there is a
/// thread for every point, the k-th point goes to the k-th thread, and the later blocks are not needed.
struct workers {
  u64 block;
  u64 blocks;
  thread_team team;

  WARPTAB_HOST_DEVICE u64 threads() const { return blocks * thread_grid::block_size(); }
};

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
  WARPTAB_HOST_DEVICE u32 lane_of(Index wanted) const { return index(wanted / Lanes, wanted % Lanes) % Lanes; }
  WARPTAB_HOST_DEVICE u32 lane_code(u32 lane) const { return index_code(lane, sequence); }
  WARPTAB_HOST_DEVICE Index code(Index row) const { return index_code(row, sequence) * Lanes; }
  /// The columns in which a row differs from the one before.
  WARPTAB_HOST_DEVICE Index step_to(Index row) const { return code(row ^ (row - 1)); }
};

/// Visits one lane of some rows, in blocks where it can, through `Copies` copies of the body, or `Fewer` once it has
/// converted a word to a number. For most bodies the optimiser knows which, and drops the rest.
template <class Table, int Lanes, int Copies, int Fewer, class Body>
struct lane_walk {
  using index_type = typename Table::index_type;
  static constexpr int block = !has_cheap_steps<Table> || Lanes == 1 ? 1 : Copies >= 4 ? 16 : 8;

  WARPTAB_HOST_DEVICE static void visit(const Table& table, interval<index_type> wanted, interval<index_type> rows,
                                        u32 lane, Body& body) {
    const row_order<Lanes, index_type> order{table.rules().order};
    register_point<Table> words(table, order.code(rows.first));
    words.template flip_lane<Lanes>(order.lane_code(lane));
    bool converts = false;
    const lane_walk walk{table, words, order, lane, body, converts};
    for (index_type row = rows.first;; ++row) {
      if constexpr (block > 1) {
        // These rows are whole: they start in the range, and a later one is in it too.
        if (row % block == 0 && row * Lanes >= wanted.first) {
          for (; rows.last - row >= block; row += block) {
            walk.template visit_rows<block>(row);
            words.flip(order.step_to(row + block), order.step_to(block) % (block * Lanes));
          }
        }
      }
      if (wanted.contains(order.index(row, lane))) walk.template visit_rows<1>(row);
      if (row == rows.last) return;
      words.flip(order.step_to(row + 1), 0);
    }
  }

  /// The `Rows` rows from `first`, a multiple of that. The steps between them are constants.
  WARPTAB_CALLS_USER_CODE
  template <int Rows>
  WARPTAB_HOST_DEVICE void visit_rows(index_type first) const {
    if constexpr (Rows == 1) {
      body(sobol_point<Table, register_point<Table>>(table, words, order.index(first, lane), &converts));
    } else {
#ifdef __CUDA_ARCH__
#pragma unroll(Rows <= Fewer ? 2 : 1)
#endif
      for (int half = 0; half < 2; ++half) {
        visit_rows<Rows / 2>(first + half * (Rows / 2));
        if (half == 0) words.flip_known(order.step_to(Rows / 2));
        if constexpr (Rows > Fewer && Rows <= Copies) {
          if (half == 0 && !converts) return visit_rows<Rows / 2>(first + Rows / 2);
        }
      }
    }
  }

  const Table& table;
  register_point<Table>& words;
  row_order<Lanes, index_type> order;
  u32 lane;
  Body& body;
  bool& converts;
};

template <int Copies, int Fewer, class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::registers<Copies, Fewer>, const Table& table, interval<Index> wanted, workers all,
                               Body& body) {
  static_assert(Fewer >= 1 && 16 % Copies == 0 && Copies % Fewer == 0,
                "warptab: each count is 1, 2, 4, 8 or 16, and the second is no larger");
  constexpr int lanes = warp<Table::warp_size>::size;
  const interval<Index> all_rows = wanted.template rows<lanes>();
  const bool one_each = !wanted.reaches(all.threads());
  // Any consecutive threads of the grid serve as a warp. A grid smaller than one takes its lanes in turn.
  const u32 block_size = one_each || all.threads() >= lanes ? thread_grid::block_size() : lanes;
  const u64 warps = all.blocks * block_size / lanes;
  for (u32 in_block = all.team.rank; in_block < block_size; in_block += all.team.size) {
    const u64 thread = all.block * block_size + in_block;
    interval<Index> rows{};
    u32 lane = thread % lanes;
    if (one_each) {
      if (!wanted.reaches(thread)) return;
      const auto index = static_cast<Index>(wanted.first + thread);
      rows = {index / lanes, index / lanes};
      lane = row_order<lanes, Index>{table.rules().order}.lane_of(index);
    } else {
      if (thread / lanes >= warps || !all_rows.reaches(thread / lanes)) return;
      rows = all_rows.part(thread / lanes, warps);
    }
    lane_walk<Table, lanes, Copies, Fewer, Body>::visit(table, wanted, rows, lane, body);
  }
}

/// The indices of the caller's block under form::shared. Returns false if it has none.
template <class Index>
WARPTAB_HOST_DEVICE bool find_block_share(interval<Index> wanted, workers all, interval<Index>& share) {
  if (!wanted.reaches(all.threads())) {
    const u64 before = all.block * thread_grid::block_size();
    const u64 last = before + thread_grid::block_size() - 1;
    share = {static_cast<Index>(wanted.first + before),
             wanted.reaches(last) ? static_cast<Index>(wanted.first + last) : wanted.last};
    return wanted.reaches(before);
  }
  // Blocks share out whole rows, so that a warp reads one slot.
  constexpr u32 lanes = 1 << lane_columns;
  const interval<Index> all_rows = wanted.template rows<lanes>();
  const interval<Index> rows = all_rows.part(all.block, all.blocks);
  share = {rows.first * lanes, rows.last == all_rows.last ? wanted.last : rows.last * lanes + lanes - 1};
  return all_rows.reaches(all.block);
}

WARPTAB_CALLS_USER_CODE
template <class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::shared, const Table& table, interval<Index> wanted, workers all, Body& body) {
  using words_type = shared_point<Table>;
  constexpr u32 run = words_type::run;
  interval<Index> share{};
  if (!find_block_share(wanted, all, share)) return;

  const thread_team team = all.team;
  for (Index first = share.first;;) {
    const u32 lead = first % run;
    u32 count = words_type::slots * run - lead;
    if (count > team.size) count -= count % team.size;
    if (share.last - first < count) count = static_cast<u32>(share.last - first) + 1;
    words_type::hold(table, first / run, (lead + count - 1) / run + 1, team);
    for (u32 i = team.rank; i < count; i += team.size) {
      const Table own = with_fresh_seed(table);
      const words_type words(own, (lead + i) / run, first + i);
      if (first + i >= wanted.first) body(sobol_point<Table, words_type>(own, words, first + i));
    }
    if (share.last - first < count) return;
    first += count;
  }
}

template <class Table>
struct direct_words {
  const Table& table;
  typename Table::index_type code;

  WARPTAB_HOST_DEVICE typename Table::word_type operator()(u32 dimension) const {
    if constexpr (may_be_shuffled<Table>()) {
      // Its order is natural, so the code is the index. Of the origin, only a run-time shift is XORed in.
      if (table.rules().shuffled) {
        return shuffled_word(table, dimension, code) ^ origin(table, dimension) ^ table.shift(dimension);
      }
    }
    return origin(table, dimension) ^ combine(table, dimension, code);
  }
};

WARPTAB_CALLS_USER_CODE
template <class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::direct, const Table& table, interval<Index> wanted, workers all, Body& body) {
  for (u32 in_block = all.team.rank; in_block < thread_grid::block_size(); in_block += all.team.size) {
    for (u64 i = all.block * thread_grid::block_size() + in_block; wanted.reaches(i); i += all.threads()) {
      const auto index = static_cast<Index>(wanted.first + i);
      const direct_words<Table> words{table, index_code(index, table.rules().order)};
      body(sobol_point<Table, direct_words<Table>>(table, words, index));
    }
  }
}

/// Whether all of a table fits a scrambled_copy.
template <class Table>
WARPTAB_HOST_DEVICE constexpr bool fits_a_copy() {
  if constexpr (Table::fixed_dimensions == 0) {
    return false;
  } else {
    return point_registers<Table> * Table::columns() <= 4096;
  }
}

/// The most copies of a body, a power of two, that make at most `words` words of points.
WARPTAB_HOST_DEVICE constexpr int copies_within(int words, int size) {
  int copies = 1;
  while (copies < 16 && 2 * copies * size <= words) copies *= 2;
  return copies;
}

/// Whether a point that registers could hold would leave too few of them for what follows.
template <class Table>
WARPTAB_HOST_DEVICE constexpr bool crowds_registers() {
  if constexpr (has_scramble<Table, scramble::lms>) {
    return !fits_a_copy<Table>();
  } else {
    const bool has_keys = has_seed<Table> && has_scramble<Table, scramble::owen>;
    return point_registers<Table> > 40 &&
           (has_keys || (Table::is_known && is_normal(Table::descriptor::convention.output)));
  }
}

template <class Table>
WARPTAB_HOST_DEVICE auto automatic_form() {
  constexpr int size = point_registers<Table>;
  constexpr bool alone = warp<Table::warp_size>::size == 1;
  if constexpr (size == 0 || (size > 4096 && !alone)) {
    return form::direct{};
  } else if constexpr (!alone && (size > 128 || crowds_registers<Table>())) {
    return form::shared{};
  } else {
    // A short body needs a second copy to overlap with. One that converts may be long, and the instruction cache
    // holds about 64 normals.
    return form::registers<copies_within(size > 64 ? 256 : 128, size), copies_within(64, size)>{};
  }
}

/// Applies a linear scramble to the columns that the form reads for each point, if they fit in shared memory.
template <class Form, class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit_scrambled(Form how, const Table& table, interval<Index> wanted, workers all,
                                         Body& body) {
  constexpr bool copies = warp<Table::warp_size>::size > 1 && has_scramble<Table, scramble::lms>;
  if constexpr (copies && is_same<Form, form::shared> && point_registers<Table> <= 1024) {
    constexpr int columns = lane_columns < Table::columns() ? lane_columns : Table::columns();
    visit(how, scrambled_copy<Table, columns>(table, all.team), wanted, all, body);
  } else if constexpr (copies && fits_a_copy<Table>()) {
    visit(how, scrambled_copy<Table, Table::columns()>(table, all.team), wanted, all, body);
  } else {
    visit(how, table, wanted, all, body);
  }
}

/// for_each_point, for any set of blocks.
template <class Form, class Table, class Body>
WARPTAB_HOST_DEVICE void visit_points(const Table& table, range points, workers all, Body& body) {
  using index_type = typename Table::index_type;
  const u64 first = checked_index(table.rules(), points);
  if (points.count == 0) return;
  const interval<index_type> wanted{static_cast<index_type>(first), static_cast<index_type>(first + points.count - 1)};
  if constexpr (may_be_shuffled<Table>()) {
    visit(form::direct{}, table, wanted, all, body);
  } else if constexpr (is_same<Form, form::automatic>) {
    visit_scrambled(automatic_form<Table>(), table, wanted, all, body);
  } else {
    visit_scrambled(Form{}, table, wanted, all, body);
  }
}

}  // namespace detail

/// Calls body(point) once for each position of `points`, in some thread and in no promised order.
///
/// The threads of a launch, whose shape is free, all call it with the same table and range, and it waits for the
/// block. Threads may have returned before it, as long as one is left in each block; where the launch has a thread for
/// every point, only the blocks of the first `points.count` threads are needed. The body may diverge and return early,
/// but must not wait for other threads. On the host it is a plain loop, in order.
/// A range past the table's end is an error on the host and a trap on the device, before any call.
template <class Form = form::automatic, class Table, class Body>
WARPTAB_HOST_DEVICE void for_each_point(const Table& table, range points, Body&& body) {
  using detail::thread_grid;
  if constexpr (detail::is_sobol<Table>) {
    detail::visit_points<Form>(table, points, {thread_grid::block(), thread_grid::blocks(), thread_grid::team()}, body);
  } else {
    static_cast<void>(detail::expect_sobol<Table>{});
  }
}

template <class Table, class Form = form::automatic, class Body>
WARPTAB_HOST_DEVICE void for_each_point(range points, Body&& body) {
  for_each_point<Form>(Table{}, points, body);
}

}  // namespace warptab
