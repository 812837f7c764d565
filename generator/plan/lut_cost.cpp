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
/// What a kernel can count on of each cache.
constexpr double l1_bytes = 176 << 10;
constexpr double l2_bytes = 24 << 20;
constexpr double constant_cache_bytes = 2 << 10;
/// Cycles for each 128-byte line that a load touches, and for each 32-byte sector that comes from L2 or from memory.
constexpr double line_cycles = 0.17;
constexpr double l2_cycles = 2.1;
constexpr double memory_cycles = 6;
/// A clustered warp misses neighbouring sectors, which arrive together.
constexpr double clustered_miss_share = 0.4;
constexpr double instructions_a_cycle = 3.6;
/// Warps go through a family's members, or a manifest's tables, at much the same pace, so only so many are in use.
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

/// Reads of one array by one lookup.
struct Reads {
  lookup::array array;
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
double bank_passes(const Reads& reads, u32 copies) {
  const u32 chunk = reads.array.chunk_bytes();
  const double phases = std::max(chunk / 4, 1U);
  const auto sharing = static_cast<std::uint64_t>(lanes / phases / copies);
  const double words = copies == 1 && chunk < 4 ? reads.spread * chunk / 4 : reads.spread;
  if (words <= 1) return std::max(phases / 2, 1.0);
  // Neighbouring words have banks of their own, but each run starts in any bank.
  const auto trials = std::min<std::uint64_t>(sharing, std::ceil(std::max(words / sharing, reads.rows)));
  if (trials <= 1 || (reads.paired && sharing == 2)) return phases;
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

class Estimate {
 public:
  Estimate(const lookup::shape& shape, Storage storage, const Surroundings& around)
      : shape_(shape), storage_(storage), around_(around) {}

  void add(const lut::Grid& grid, const lookup::grid& shape) {
    double spread = 1;
    for (int input = 0; input < shape.inputs; ++input) {
      add(grid.axes[input], shape.axes[input], shape);
      spread *= spread_over(shape.axes[input].records);
    }
    const bool whole_cell = shape.method == method::linear || shape.method == method::hermite;
    const bool paired = whole_cell && shape.gathered == 0;
    const double corners = whole_cell                        ? 1 << (shape.inputs - shape.gathered)
                           : shape.method == method::simplex ? shape.inputs + 1
                                                             : 1;
    const u32 used = shape.terms * shape.outputs * size_of(shape.values.type);
    const u32 chunks = (used - 1) / shape.values.chunk_bytes() + 1;
    const double rows =
        around_.access == Access::clustered ? spread / spread_over(shape.axes[shape.inputs - 1].records) : 1;
    add({shape.values, corners, static_cast<double>(chunks), spread, 1, paired, rows});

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
    if (paired && shape.values.alternates()) arithmetic += corners * (1 + 3.0 / shape.outputs);
    if (paired) instructions_ += 3;
    if (shape.values.type == lookup::scalar::f16) arithmetic += corners * shape.terms;
    instructions_ += shape.outputs * arithmetic * (shape_.is_double ? 2 : 1) + corners;
  }

  /// The pipes work side by side, but never perfectly.
  double cycles() const {
    const double issue = instructions_ / instructions_a_cycle;
    const double slowest = std::max({issue, load_cycles_, miss_cycles_});
    return slowest + (issue + load_cycles_ + miss_cycles_ - slowest) / 8;
  }

 private:
  double spread_over(double records) const {
    if (around_.access == Access::uniform) return 1;
    return around_.access == Access::random ? records : 1 + (records - 1) * cluster_share;
  }

  void add(const lut::GridAxis& planned, const lookup::axis& axis, const lookup::grid& grid) {
    const double arithmetic = grid.method == method::index ? 1 : axis.spacing == spacing::uniform ? 6 : 7;
    instructions_ += (arithmetic - (axis.absolute && planned.knots.empty() ? 2 : 0)) * (shape_.is_double ? 2.5 : 1);
    if (planned.knots.empty()) return;
    const double spread = spread_over(axis.knots.records);
    if (axis.spacing == spacing::searched) {
      const double blur = axis.knots.records / spread;
      for (double places = 1; places < axis.knots.records; places *= 2) probe(axis, places / blur, 1, 1);
    } else if (axis.spacing == spacing::guessed) {
      probe(axis, spread, 1 - axis.doubt, 1);
    } else {
      add({axis.buckets, 1, 1, spread_over(axis.buckets.records)});
      instructions_ += 5 + (axis.middle == 0 ? 0 : 5) + (axis.crowded ? 4 : 0);
      lut::SearchWork work;
      for (const auto& [most, index] : planned.indexes) {
        if (index.shape.buckets.records == axis.buckets.records && index.shape.offset == axis.offset) work = index.work;
      }
      probe(axis, spread, axis.absolute ? work.compared / 2 : work.compared, 1);
      probe(axis, spread, work.bisected, 2 + work.steps);
    }
    const bool both_ends = !axis.absolute || (grid.method == method::linear && !grid.slopes);
    add({axis.knots, both_ends ? 2.0 : 1.0, 1, spread, 1, both_ends});
    instructions_ += (axis.absolute ? 0 : 12) + (axis.logarithmic ? 35 * (both_ends ? 2 : 1) : 0);
  }

  /// Comparisons with a knot, which a share of the inputs need.
  void probe(const lookup::axis& axis, double spread, double active, double steps) {
    const double happens = around_.access == Access::uniform ? active : 1 - power(1 - active, 32);
    if (happens <= 0) return;
    add({axis.knots, steps * happens, 1, spread, std::min(active / happens, 1.0)});
    instructions_ += 1 + 4 * steps * happens;
  }

  void add(const Reads& reads) {
    const double loads = reads.records * reads.chunks;
    const double words = std::max(reads.array.chunk_bytes() / 4, 1U);
    const double tables = std::min(shape_.members * around_.tables, tables_in_use);
    const double bytes = lut::data_bytes(shape_) * tables / shape_.members;
    instructions_ += loads;
    if (storage_ == Storage::constant) {
      // The constant cache serves one address at a time, and 8 bytes at most.
      const double misses = 1 - std::min(1.0, constant_cache_bytes / bytes);
      load_cycles_ += loads * std::max(words / 2, 1.0) * distinct(reads.spread, reads.active) * (2 + 14 * misses);
    } else if (storage_ == Storage::warp) {
      const double registers = std::ceil(lut::data_bytes(shape_) / 4.0 / std::min(around_.warp_size, 32));
      load_cycles_ += loads * words * registers;
      instructions_ += loads * words * (3 + 2 * registers);
    } else if (storage_ == Storage::shared) {
      add_shared(reads, bytes);
    } else {
      add_global(reads, bytes, l1_bytes);
      if (storage_ == Storage::texture) load_cycles_ += loads * (around_.access == Access::random ? 7 : 1);
    }
  }

  void add_shared(const Reads& reads, double footprint) {
    const double share = static_cast<double>(reads.array.staged) / reads.array.records;
    // A warp reads one member of a family, so all of its lanes go the same way. In one table they part.
    const auto part = [&](double size) {
      Reads some = reads;
      (shape_.family ? some.records : some.active) *= size;
      return some;
    };
    load_cycles_ += part(share).records * reads.chunks * bank_passes(part(share), reads.array.copies);
    if (share == 1) return;
    instructions_ += 6 * reads.records * reads.chunks;
    // Each resident block takes its shared memory from the cache.
    const double taken = shape_.shared_bytes * std::clamp<u32>((228 << 10) / shape_.shared_bytes, 1, 4);
    const double left = std::min(footprint, lut::data_bytes(shape_) * around_.tables * (1 - share));
    add_global(part(1 - share), left, std::clamp((248 << 10) - taken, 20480.0, l1_bytes));
  }

  void add_global(const Reads& reads, double footprint, double cache) {
    const double record = reads.array.record_bytes();
    const double lines = distinct(reads.rows - 1 + reads.spread * std::min(record, 128.0) / 128, reads.active);
    // Neighbouring words are read as an aligned pair where they are one.
    const bool as_pairs = reads.paired && record == 4 && storage_ == Storage::global;
    const double loads = reads.records * reads.chunks * (as_pairs ? 0.9 : 1);
    // Records lie whole here, so those of several chunks crowd into fewer banks.
    const double crowding = std::has_single_bit(reads.array.chunks()) ? 1 + (reads.array.chunks() - 1) / 4.0 : 1;
    load_cycles_ += loads * (bank_passes(reads, 1) * std::min(crowding, 3.0) + line_cycles * lines + 1.2);
    instructions_ += reads.records * (as_pairs ? 4 : 2);

    const double run = reads.paired ? 2 * record : record;
    const double sectors =
        (run + 32 - std::min(reads.array.chunk_bytes() * (reads.paired ? 1 : reads.array.chunks()), 32U)) / 32;
    const double runs = distinct(reads.spread * std::min(run, 32.0) / 32, reads.active) * reads.records * record / run;
    const auto missed = [&](double capacity) { return 1 - std::min(1.0, capacity / footprint); };
    const double share = around_.access == Access::clustered ? clustered_miss_share : 1;
    miss_cycles_ += share * runs * sectors * (missed(cache) * l2_cycles + missed(l2_bytes) * memory_cycles);
  }

  const lookup::shape& shape_;
  Storage storage_;
  Surroundings around_;
  /// The caller spends some on its input and on the result.
  double instructions_ = 3;
  double load_cycles_ = 0;
  double miss_cycles_ = 0;
};

}  // namespace

double lookup_cost(const lut::Form& form, const lookup::shape& shape, Storage storage, const Surroundings& around) {
  Estimate estimate(shape, storage, around);
  for (std::size_t input = 0; input < form.shapers.size(); ++input)
    estimate.add(form.shapers[input], shape.shapers[input]);
  if (shape.main.inputs != 0) estimate.add(form.main, shape.main);
  return estimate.cycles();
}

}  // namespace warptab::plan
