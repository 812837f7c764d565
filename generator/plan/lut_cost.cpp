// Estimates a lookup's time by counting what one warp asks of five pipes: instructions, selections, the banks of shared
// memory and of the cache, the cache's tags, and its misses. The pipes work side by side, so the busiest sets the time,
// and the others add a little.
//
// The banks mostly decide between layouts. There are 32, and a load takes as many passes as the most words that it asks
// of one bank. For example, 32 lanes that read random floats of one array put three or four in the busiest bank. With
// 32 copies, each lane has a bank of its own, and the load takes one pass.
#include "plan/lut_cost.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "lut/layout.hpp"

namespace warptab::plan {
namespace {

using lookup::method;
using lookup::spacing;

constexpr double lanes = 32;
/// A clustered warp's inputs lie within this share of each axis.
constexpr double cluster_share = 1.0 / 64;
/// What a kernel can count on of the other caches.
constexpr double l2_bytes = 24 << 20;
constexpr double constant_cache_bytes = 2 << 10;
/// Cycles for each 32-byte sector that comes from L2, or from memory.
constexpr double l2_cycles = 1.95;
constexpr double memory_cycles = 6;
/// A clustered warp misses neighbouring sectors, which arrive together.
constexpr double clustered_miss_share = 0.4;
/// Lanes that take turns ask for a record's sectors out of order.
constexpr double turned_miss_share = 1.06;
constexpr double instructions_a_cycle = 3.4;
/// Selections, comparisons and shifts run on half as many lanes.
constexpr double selections_a_cycle = 2;
/// Whatever the busiest pipe, each instruction and each pass through the banks holds it up a little.
constexpr double overlap_loss = 0.03;
/// Every block copies what is staged, and the kernel could use that memory, and the cache, for itself.
constexpr double cycles_a_staged_byte = 0.08 / (48 << 10);
/// Warps go through a kernel's tables at much the same pace, so only so many are in use.
constexpr double tables_in_use = 24;

/// By multiplication alone, since a plan must not depend on the host's libm.
double power(double base, std::uint64_t exponent) {
  double result = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

/// How many different things the lanes pick among `choices`, when each takes part with the chance `active`.
double distinct(double choices, double active = 1, std::uint64_t pickers = 32) {
  choices = std::max(choices, 1.0);
  return choices * (1 - power(1 - active / choices, pickers));
}

/// An array, and how a placement holds it.
struct HeldArray : lookup::array {
  u32 staged = 0;
  u32 copies = 1;
  u32 turns = 1;
  bool alternates = false;
};

/// Reads of one array by one lookup.
struct Reads {
  HeldArray array;
  /// Records read, and chunks read from each.
  double records = 1;
  double chunks = 1;
  /// The records over which a warp's lanes are spread.
  double spread = 1;
  /// The share of lanes that take part.
  double active = 1;
  /// Whether the records come in neighbouring pairs.
  bool paired = false;
  /// The separate runs of records, one in each row of a grid, among which a clustered `spread` is divided.
  double rows = 1;
};

/// The passes that one load makes through the banks: for each 128 bytes of lanes, the most words asked of one bank.
/// Lanes fall into `copies` classes, each with banks of its own.
double bank_passes(const Reads& reads, u32 copies) {
  const u32 chunk = reads.array.chunk_bytes();
  const double phases = std::max(chunk / 4, 1U);
  const auto sharing = static_cast<std::uint64_t>(lanes / phases / copies);
  const double words = copies == 1 && chunk < 4 ? reads.spread * chunk / 4 : reads.spread;
  if (words <= 1) return std::max(phases / 2, 1.0);
  // Neighbouring words have banks of their own, but each run starts in any bank.
  const auto trials = std::min<std::uint64_t>(sharing, std::ceil(std::max(words / sharing, reads.rows)));
  if (trials <= 1) return phases;
  const double chance = std::min(distinct(words, reads.active, sharing) / sharing / trials, 0.99);
  double most = 0;
  double term = power(1 - chance, trials);
  double within = 0;
  for (std::uint64_t hits = 0; hits < trials; ++hits) {
    within += term;
    most += 1 - power(within, sharing * copies);
    term *= chance / (1 - chance) * (trials - hits) / (hits + 1);
  }
  return phases * most;
}

/// The share of a record's chunks that lie in whole runs.
double turned_share(const HeldArray& array) {
  return 1 - static_cast<double>(array.chunks() % array.turns) / array.chunks();
}

/// The cache looks for lines in four banks of tags, and a load takes as long as the busiest.
double tag_passes(double among, double active) {
  const double lines = distinct(among, active);
  return std::max(lines / 4 + 0.525 * std::sqrt(lines * std::max(1 - lines / among, 0.0)), std::min(lines, 1.0));
}

/// The share of reads that miss a cache. A line's sectors arrive one at a time, so lines that leave early hold few.
double miss_share(double footprint, double capacity, double reads_a_line) {
  const double held = std::min(1.0, capacity / footprint);
  return 1 - held / (1 + (std::max(reads_a_line, 1.0) - 1) * (1 - held));
}

class Estimate {
 public:
  Estimate(const LutPlacement& placement, const Surroundings& around)
      : placement_(placement), shape_(placement.data->shape), storage_(placement.storage), around_(around) {}

  void add(const lut::Grid& grid, const lookup::grid& shape) {
    double spread = 1;
    for (int input = 0; input < shape.inputs; ++input) {
      add(grid.axes[input], shape.axes[input], shape);
      spread *= spread_over(shape.axes[input].records);
    }
    // Each thread may pick its own member of a family.
    if (around_.access == Access::random) spread *= shape_.members;
    const bool whole_cell = shape.method == method::linear || shape.method == method::hermite;
    const bool paired = whole_cell && shape.gathered == 0;
    const double corners = whole_cell                        ? 1 << (shape.inputs - shape.gathered)
                           : shape.method == method::simplex ? shape.inputs + 1
                                                             : 1;
    const u32 used =
        (shape.terms * shape.outputs + (shape.axes[0].knot_column != 0 ? 1 : 0)) * size_of(shape.values.type);
    const u32 chunks = (used - 1) / shape.values.chunk_bytes() + 1;
    const double rows =
        around_.access == Access::clustered ? spread / spread_over(shape.axes[shape.inputs - 1].records) : 1;
    const HeldArray values = held(shape.values);
    add({values, corners, static_cast<double>(chunks), spread, 1, paired, rows});

    double arithmetic = corners * shape.terms * (shape.method == method::hermite ? 2.5 : shape.slopes ? 0.75 : 1);
    if (shape.method == method::index) arithmetic = 0;
    if (shape.method == method::polynomial) {
      // A coefficient that does not start a word takes a shift.
      const int word = 8 * static_cast<int>(size_of(shape.values.type));
      const auto shifts = std::ranges::count_if(grid.term_bits, [&](int bit) { return bit % word != 0; });
      arithmetic = std::max<double>(shape.terms, grid.term_bits.size()) - 1 + shifts;
    }
    if (shape.method == method::linear && shape.axes[0].absolute && !shape.slopes) arithmetic += 10;
    if (shape.logarithmic) arithmetic += shape.slopes ? 20 : 20 + 35 * corners;
    const double words = corners * used / 4;
    if (paired && values.alternates) select(std::max(words, corners) + 1.5 * corners);
    select(words * turned_share(values) * std::countr_zero(values.turns));
    // A chunk that is read in turn has no constant offset, and so needs an address of its own.
    if (values.turns > 1) instructions_ += corners * chunks * turned_share(values);
    // Each axis that a record does not span takes a step to its next record, and each corner an address.
    if (whole_cell) instructions_ += 3 * (shape.inputs - shape.gathered) + (corners > 2 ? corners : 0);
    if (shape.values.type == lookup::scalar::f16) arithmetic += corners * shape.terms;
    instructions_ += shape.outputs * arithmetic * (shape_.is_double ? 2 : 1) + corners;
  }

  /// The pipes work side by side, but never perfectly: this is their 8-norm.
  double cycles() const {
    double sum = 0;
    for (const double pipe : {instructions_ / instructions_a_cycle, selections_ / selections_a_cycle, bank_cycles_,
                              tag_cycles_, miss_cycles_}) {
      sum += power(pipe, 8);
    }
    return std::sqrt(std::sqrt(std::sqrt(sum))) + overlap_loss * (instructions_ / 2 + bank_cycles_) +
           placement_.staged.bytes * cycles_a_staged_byte;
  }

 private:
  HeldArray held(const lookup::array& array) const {
    HeldArray found{array};
    if (array.number == 0) found.turns = placement_.staging.turns;
    if (storage_ != Storage::shared) return found;
    found.staged = array.number == 0 ? placement_.staged.records : array.records;
    found.copies = placement_.staged.arrays[array.number].copies;
    found.alternates = array.number == 0 && placement_.alternates;
    return found;
  }

  double spread_over(double records) const {
    if (around_.access == Access::uniform) return 1;
    return around_.access == Access::random ? records : 1 + (records - 1) * cluster_share;
  }

  void add(const lut::GridAxis& planned, const lookup::axis& axis, const lookup::grid& grid) {
    const double arithmetic = grid.method == method::index ? 1 : axis.spacing == spacing::uniform ? 6 : 7;
    instructions_ += (arithmetic - (axis.absolute && planned.knots.empty() ? 2 : 0)) * (shape_.is_double ? 2.5 : 1);
    if (axis.spacing == spacing::geometric) instructions_ += shape_.is_double ? 60 : 17;
    if (axis.extents.records != 0) add({held(axis.extents), 1, 2, spread_over(axis.extents.records)});
    if (planned.knots.empty()) return;
    const double spread = spread_over(axis.knots.records);
    if (axis.spacing == spacing::searched) {
      const double blur = axis.knots.records / spread;
      for (double places = 1; places < axis.knots.records; places *= 2) probe(axis, places / blur, 1, 1);
    } else if (axis.spacing == spacing::guessed) {
      instructions_ += 8;
      probe(axis, spread, axis.even.offset * axis.even.cells, 1);
    } else {
      add({held(axis.buckets), 1, 1, spread_over(axis.buckets.records)});
      instructions_ +=
          (axis.index.one_step ? 5 : 8) + (axis.index.origin_place == 0 ? 0 : 2) + (axis.index.origin == 0 ? 0 : 1);
      const lut::SearchWork& work = lut::index_behind(planned, axis).work;
      axis.index.one_step ? add({held(axis.knots), 1, 1, 1}) : probe(axis, spread, work.stepped, 1);
      probe(axis, spread, work.galloped, 2 + work.reads);
    }
    const bool both_ends = !axis.absolute || (grid.method == method::linear && !grid.slopes);
    // A knot that lies in its record comes with the values.
    if (axis.knot_column == 0) add({held(axis.knots), both_ends ? 2.0 : 1.0, 1, spread});
    if (axis.knot_column != 0 && both_ends && grid.gathered != 0) add({held(axis.knots), 1, 1, spread});
    instructions_ += (axis.absolute ? 0 : 12) + (axis.logarithmic ? 35 * (both_ends ? 2 : 1) : 0);
  }

  void select(double count) {
    instructions_ += count;
    selections_ += count;
  }

  /// Comparisons with a knot, which a share of the inputs need.
  void probe(const lookup::axis& axis, double spread, double active, double steps) {
    const double happens = around_.access == Access::uniform ? active : 1 - power(1 - active, 32);
    if (happens <= 0) return;
    add({held(axis.knots), steps * happens, 1, spread, std::min(active / happens, 1.0)});
    instructions_ += 4 * steps * happens;
  }

  void add(const Reads& reads) {
    const double loads = reads.records * reads.chunks;
    const double words = std::max(reads.array.chunk_bytes() / 4, 1U);
    instructions_ += loads;
    if (storage_ == Storage::constant) {
      // The constant cache serves one address at a time, and 8 bytes at most.
      const double misses = miss_share(in_use(placement_.data->bytes), constant_cache_bytes, 1);
      bank_cycles_ += loads * std::max(words / 2, 1.0) * distinct(reads.spread, reads.active) * (2 + 14 * misses);
    } else if (storage_ == Storage::warp) {
      const double registers = std::ceil(placement_.data->bytes / 4.0 / std::min(around_.warp_size, 32));
      bank_cycles_ += loads * words * registers;
      instructions_ += loads * words * (3 + 2 * registers);
    } else if (storage_ == Storage::shared) {
      add_shared(reads);
    } else {
      add_global(reads, in_use(placement_.data->bytes));
      if (storage_ == Storage::texture) tag_cycles_ += loads * (around_.access == Access::random ? 7 : 1);
    }
  }

  /// What this table, and those beside it, keep in a cache if each has so many bytes. Warps may be in different
  /// members of a family, so all of those count.
  double in_use(double bytes) const { return bytes * std::min(around_.tables, tables_in_use); }

  /// The mean passes of a record's loads, when lanes have `copies` to choose from besides their turns.
  static double turned_passes(const Reads& reads, u32 copies) {
    const double turned = turned_share(reads.array);
    const double passes = bank_passes(reads, copies * reads.array.turns);
    return turned == 1 ? passes : turned * passes + (1 - turned) * bank_passes(reads, copies);
  }

  void add_shared(const Reads& reads) {
    const HeldArray& array = reads.array;
    const double share = static_cast<double>(array.staged) / array.records;
    const double passes = turned_passes(reads, array.copies * (reads.paired && array.alternates ? 2 : 1));
    // A warp reads one member of a family, so all of its lanes go the same way. In one table they part.
    const auto part = [&](double size) {
      Reads some = reads;
      (shape_.family ? some.records : some.active) *= size;
      return some;
    };
    if (share == 1) {
      bank_cycles_ += reads.records * reads.chunks * passes;
    } else {
      if (share != 0) {
        bank_cycles_ += part(share).records * reads.chunks * turned_passes(part(share), array.copies);
        // Both loads are issued, and one that no lane wants still takes a pass.
        bank_cycles_ += reads.records * reads.chunks * (shape_.family ? 1.5 : 0);
        instructions_ += 6 * reads.records * reads.chunks;
      }
      add_global(part(1 - share), in_use(placement_.cached_bytes()));
    }
  }

  void add_global(const Reads& reads, double footprint) {
    const double record = reads.array.record_bytes();
    const double lines = reads.rows + (reads.spread - 1) * std::min(record, 128.0) / 128;
    if (reads.paired && record == 4 && reads.array.staged == 0 && storage_ != Storage::texture) {
      add_groups(reads, lines);
    } else {
      // Records lie whole here, so those of an even number of chunks crowd into fewer banks, unless lanes take turns.
      const u32 chunks = reads.array.chunks() / reads.array.turns;
      const double crowding = reads.spread <= 1 ? 1 : 1 + 0.31 * (std::min(chunks & (0 - chunks), 8U) - 1);
      bank_cycles_ += reads.records * reads.chunks * bank_passes(reads, 1) * crowding;
      tag_cycles_ += reads.records * reads.chunks * tag_passes(lines, reads.active);
      instructions_ += reads.records * reads.chunks / 4;
      // A 64-bit address takes a wide multiply-add, which a lookup by index has no arithmetic to hide.
      if (shape_.main.method == method::index) instructions_ += 1.5;
    }

    const double run = reads.paired ? 2 * record : record;
    const double sectors =
        (run + 32 - std::min(reads.array.chunk_bytes() * (reads.paired ? 1 : reads.array.chunks()), 32U)) / 32;
    const double runs = distinct(reads.spread * std::min(run, 32.0) / 32, reads.active) * reads.records * record / run;
    const double share = around_.access == Access::clustered ? clustered_miss_share
                         : reads.array.turns > 1             ? turned_miss_share
                                                             : 1;
    const double from_l2 =
        miss_share(footprint, around_.cache_bytes, around_.access == Access::random ? 5 / sectors : 1);
    miss_cycles_ += share * runs * sectors * (from_l2 * l2_cycles + miss_share(footprint, l2_bytes, 1) * memory_cycles);
  }

  /// Neighbouring words are read as an aligned group, and a second word by the lanes that straddle two.
  void add_groups(const Reads& reads, double lines) {
    const u32 words = placement_.group_words;
    Reads group = reads;
    group.array.width = words;
    group.spread = 1 + (reads.spread - 1) / words;
    Reads straddling = reads;
    straddling.active /= words;
    bank_cycles_ += reads.records / 2 * (bank_passes(group, 1) + bank_passes(straddling, 1));
    tag_cycles_ += reads.records / 2 * (tag_passes(lines, reads.active) + tag_passes(lines, straddling.active));
    select(reads.records * (1 + words));
  }

  const LutPlacement& placement_;
  const lookup::shape& shape_;
  Storage storage_;
  Surroundings around_;
  /// The caller spends some on its input and on the result.
  double instructions_ = 4;
  double selections_ = 0;
  /// Shared memory and the cache have the same banks. Looking for a line in the cache is a stage of its own.
  double bank_cycles_ = 0;
  double tag_cycles_ = 0;
  double miss_cycles_ = 0;
};

}  // namespace

double lookup_cost(const lut::Form& form, const LutPlacement& placement, const Surroundings& around) {
  const lookup::shape& shape = placement.data->shape;
  Estimate estimate(placement, around);
  for (std::size_t input = 0; input < form.shapers.size(); ++input)
    estimate.add(form.shapers[input], shape.shapers[input]);
  if (shape.main.inputs != 0) estimate.add(form.main, shape.main);
  return estimate.cycles();
}

}  // namespace warptab::plan
