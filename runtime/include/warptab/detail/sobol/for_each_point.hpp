// Points made inside the caller's kernel, with no buffer.
#pragma once

#include <warptab/detail/sobol/register_point.hpp>
#include <warptab/detail/sobol/shared_point.hpp>
#include <warptab/detail/sobol/staged_normals.hpp>
#include <warptab/static_for.hpp>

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

/// What for_each_point passes to its body. It is valid during that call. Dimensions count from 0.
template <class Table, class Words>
class sobol_point {
 public:
  using word_type = typename Table::word_type;

  WARPTAB_HOST_DEVICE sobol_point(const Table& table, const Words& words, u64 index, bool* converts = nullptr)
      : table_(table), words_(words), index_(index), converts_(converts) {}

  WARPTAB_HOST_DEVICE u64 position() const { return index_ - table_.rules().first_index; }

  WARPTAB_HOST_DEVICE word_type word(u64 dimension) const {
    const u32 d = detail::checked_dimension(table_, dimension);
    const word_type held = words_(d);
    if constexpr (detail::has_scramble<Table, scramble::shift>) {
      return held;
    } else {
      return table_.randomisation().kind == scramble::shift ? held : detail::scrambled_word(table_, d, held);
    }
  }
  template <class Real = float>
  WARPTAB_HOST_DEVICE Real uniform(u64 dimension) const {
    note_conversion();
    return detail::uniform_of<Real>(table_, index_, word(dimension));
  }
  template <class Real = float>
  WARPTAB_HOST_DEVICE Real normal(u64 dimension) const {
    note_conversion();
    return detail::normal_of<Real>(table_, word(dimension));
  }
  /// The same number, sooner: `staged` is what stage() gives for warptab::normals<Real>.
  template <class Real>
  WARPTAB_HOST_DEVICE Real normal(u64 dimension, const normals<Real>& staged) const {
    note_conversion();
    return staged.of(table_, word(dimension));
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

/// Visits one lane of some rows, in blocks where it can, through `Copies` copies of the body, or `Fewer` once it has
/// converted a word to a number. For most bodies the optimiser knows which, and drops the rest.
template <class Table, int Lanes, int Copies, int Fewer, class Body>
struct lane_walk {
  using index_type = typename Table::index_type;
  static constexpr int block = !Table::is_known || Lanes == 1 ? 1 : Copies >= 4 ? 16 : 8;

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
WARPTAB_HOST_DEVICE void visit(form::registers<Copies, Fewer>, const Table& table, interval<Index> wanted, Body& body) {
  static_assert(Fewer >= 1 && 16 % Copies == 0 && Copies % Fewer == 0,
                "each count is 1, 2, 4, 8 or 16, and the second is no larger");
  constexpr int lanes = warp<Table::warp_size>::size;
  const interval<Index> rows = wanted.template rows<lanes>();
  // Any consecutive threads of the grid serve as a warp. A grid smaller than one takes its lanes in turn.
  const u64 threads = thread_grid::blocks() * thread_grid::block_size();
  const u64 warps = threads < lanes ? 1 : threads / lanes;
  for (u64 thread = thread_grid::block() * thread_grid::block_size() + thread_grid::thread(); thread < warps * lanes;
       thread += threads) {
    if (!rows.reaches(thread / lanes)) return;
    lane_walk<Table, lanes, Copies, Fewer, Body>::visit(table, wanted, rows.part(thread / lanes, warps), thread % lanes,
                                                        body);
  }
}

WARPTAB_CALLS_USER_CODE
template <class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::shared, const Table& table, interval<Index> wanted, Body& body) {
  using words_type = shared_point<Table>;
  constexpr u32 run = words_type::run;
  // Blocks share out whole rows, so that a warp reads one slot.
  constexpr u32 lanes = 1 << lane_columns;
  const interval<Index> all_rows = wanted.template rows<lanes>();
  if (!all_rows.reaches(thread_grid::block())) return;
  const interval<Index> rows = all_rows.part(thread_grid::block(), thread_grid::blocks());
  const Index last = rows.last == all_rows.last ? wanted.last : rows.last * lanes + lanes - 1;

  for (Index first = rows.first * lanes;;) {
    const u32 lead = first % run;
    u32 count = words_type::slots * run - lead;
    if (count > thread_grid::block_size()) count -= count % thread_grid::block_size();
    if (last - first < count) count = static_cast<u32>(last - first) + 1;
    words_type::hold(table, first / run, (lead + count - 1) / run + 1);
    for (u32 i = thread_grid::thread(); i < count; i += thread_grid::block_size()) {
      const Table own = with_fresh_seed(table);
      const words_type words(own, (lead + i) / run, first + i);
      if (first + i >= wanted.first) body(sobol_point<Table, words_type>(own, words, first + i));
    }
    if (last - first < count) return;
    first += count;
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
template <class Table, class Index, class Body>
WARPTAB_HOST_DEVICE void visit(form::direct, const Table& table, interval<Index> wanted, Body& body) {
  const u64 threads = thread_grid::blocks() * thread_grid::block_size();
  for (u64 i = thread_grid::block() * thread_grid::block_size() + thread_grid::thread(); wanted.reaches(i);
       i += threads) {
    const auto index = static_cast<Index>(wanted.first + i);
    const direct_words<Table> words{table, index_code(index, table.rules().order)};
    body(sobol_point<Table, direct_words<Table>>(table, words, index));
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
  return words < 2 * size ? 1 : words >= 16 * size ? 16 : 2 * copies_within(words / 2, size);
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
WARPTAB_HOST_DEVICE void visit_scrambled(Form how, const Table& table, interval<Index> wanted, Body& body) {
  constexpr bool copies = warp<Table::warp_size>::size > 1 && has_scramble<Table, scramble::lms>;
  if constexpr (copies && is_same<Form, form::shared> && point_registers<Table> <= 1024) {
    constexpr int columns = lane_columns < Table::columns() ? lane_columns : Table::columns();
    visit(how, scrambled_copy<Table, columns>(table), wanted, body);
  } else if constexpr (copies && fits_a_copy<Table>()) {
    visit(how, scrambled_copy<Table, Table::columns()>(table), wanted, body);
  } else {
    visit(how, table, wanted, body);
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
  if constexpr (detail::is_same<Form, form::automatic>) {
    detail::visit_scrambled(detail::automatic_form<Table>(), table, wanted, body);
  } else {
    detail::visit_scrambled(Form{}, table, wanted, body);
  }
}

template <class Table, class Form = form::automatic, class Body>
WARPTAB_HOST_DEVICE void for_each_point(range points, Body&& body) {
  for_each_point<Form>(Table{}, points, body);
}

}  // namespace warptab
