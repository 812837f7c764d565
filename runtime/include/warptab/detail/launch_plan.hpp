// Chooses how a launch holds its tables. This is arithmetic alone, and needs no GPU.
//
// Each table offers options, from reading through the cache to many copies in shared memory. More shared memory makes
// lookups quicker, but it has three prices: every block spends time copying, fewer blocks fit on a multiprocessor to
// hide the latency of the kernel's own loads, and less cache is left for the tables that stay in global memory.
// `launch_planner::cycles` adds these up. For each number of resident blocks, the planner starts from every table's
// first option, and keeps making the change that saves the most cycles for each byte until the block's room is full.
//
// For example, a 4 KB curve on an H100 costs about 9 cycles through the cache, 4.4 with 8 copies (64 KiB), and 3.9 with
// 16 (128 KiB). Blocks that loop get 8 copies, since with 16 only one block of 1024 threads would fit in place of two.
// A grid of one block for each multiprocessor gets 16. Blocks that take one item a thread get none.
#pragma once

#include <warptab/detail/gpu.hpp>
#include <warptab/detail/staging_cost.hpp>

namespace warptab::detail {

/// One table's options, in the order of their shared bytes.
struct table_options {
  const staging_cost* at;
  int count;
  int chosen = 0;
  /// The choice that the planner is trying.
  int tried = 0;
};

struct block_shape {
  u32 threads;
  /// How many such blocks a multiprocessor runs at once if they stage nothing.
  u32 resident;
};

/// One multiprocessor's share of a launch.
struct workload {
  /// The items of its warps, with a warp's 32 counted as one, and an item's lookups in each table.
  double warp_items;
  double lookups;
  /// Its blocks in all, or 0 if the grid will be as many as are resident.
  u64 blocks;
};

struct launch_plan {
  u32 threads = 0;
  u32 resident = 0;
  u32 table_bytes = 0;
  /// Whether fewer blocks are resident than would be without the tables.
  bool displaces_blocks = false;
};

class launch_planner {
 public:
  /// The kernel has `own_bytes` of shared memory, to which the tables may add no more than `shared_budget`.
  launch_planner(const gpu_profile& gpu, u64 own_bytes, u32 shared_budget, table_options* tables, int count)
      : gpu_(gpu), own_bytes_(own_bytes), shared_budget_(shared_budget), tables_(tables), count_(count) {}

  /// Tries blocks of this shape. If they are the best so far, the tables' `chosen` and best() are theirs.
  void consider(block_shape shape, const workload& work) {
    work_ = work;
    double wanted = 0;
    for (int table = 0; table < count_; ++table) wanted += totals_of(table, tables_[table].count - 1).shared_bytes;
    for (u32 blocks = shape.resident; blocks != 0; --blocks) {
      const double room = room_for_tables(blocks);
      keep_if_best(shape, filled(shape, room, start(false)));
      // Staging a few of many tables takes the cache from the rest, so no single step may lead to staging them all.
      const totals all_staged = start(true);
      if (all_staged.shared_bytes <= room) keep_if_best(shape, filled(shape, room, all_staged));
      if (room >= wanted) break;
    }
  }

  const launch_plan& best() const { return best_; }

 private:
  /// Measured on an H100: the wait for an item's input, and the time to fill shared memory.
  static constexpr double latency_cycles = 700;
  static constexpr double staging_cycles = 600;
  static constexpr double staged_bytes_a_cycle = 100;

  struct totals {
    double shared_bytes = 0;
    double cached_bytes = 0;
    double cycles = 0;
    double miss_cycles = 0;

    totals plus(const totals& other, double times = 1) const {
      return {shared_bytes + times * other.shared_bytes, cached_bytes + times * other.cached_bytes,
              cycles + times * other.cycles, miss_cycles + times * other.miss_cycles};
    }
  };

  totals totals_of(int table, int option) const {
    const staging_cost& cost = tables_[table].at[option];
    return {static_cast<double>(padded_bytes(cost)), static_cast<double>(cost.cached_bytes), cost.cycles,
            cost.miss_cycles};
  }

  /// What a block takes besides its tables. Their start may have to be moved up to a row of the banks.
  u64 other_bytes() const { return own_bytes_ + gpu_.reserved_bytes() + table_alignment; }

  double room_for_tables(u32 blocks) const {
    // Shared memory is given out in units of up to 256 bytes.
    const u64 share = gpu_.shared_bytes / blocks / 256 * 256;
    const u64 room = share > other_bytes() ? share - other_bytes() : 0;
    return static_cast<double>(room < shared_budget_ ? room : shared_budget_);
  }

  u32 resident_blocks(block_shape shape, const totals& sum) const {
    if (sum.shared_bytes == 0) return shape.resident;
    const u64 block_bytes = (other_bytes() + static_cast<u64>(sum.shared_bytes) + 255) / 256 * 256;
    const u64 fitting = block_bytes < gpu_.shared_bytes ? gpu_.shared_bytes / block_bytes : 1;
    return fitting < shape.resident ? static_cast<u32>(fitting) : shape.resident;
  }

  double cycles(block_shape shape, const totals& sum) const {
    const u32 resident = resident_blocks(shape, sum);
    const double blocks = work_.blocks != 0 ? static_cast<double>(work_.blocks) : resident;
    const double running = blocks < resident ? blocks : resident;
    // CUDA sets aside shared memory for all the blocks that could be resident, however few the grid has.
    const double cache = gpu_.cache_beside(resident * (own_bytes_ + static_cast<u64>(sum.shared_bytes)));
    const double missed = sum.cached_bytes > cache ? 1 - cache / sum.cached_bytes : 0;
    const double lookups = work_.lookups * (sum.cycles + missed * sum.miss_cycles);
    const double waiting = latency_cycles / (running * shape.threads / 32);
    const double staging = sum.shared_bytes == 0 ? 0 : staging_cycles + sum.shared_bytes / staged_bytes_a_cycle;
    return work_.warp_items * (lookups + waiting) + blocks * staging;
  }

  /// Sets every table's `tried` to its first option, or with `staged` to the smallest that needs no cache, if any.
  totals start(bool staged) {
    totals sum;
    for (int table = 0; table < count_; ++table) {
      table_options& options = tables_[table];
      options.tried = 0;
      for (int option = options.count - 1; staged && option >= 0; --option) {
        if (options.at[option].cached_bytes == 0) options.tried = option;
      }
      sum = sum.plus(totals_of(table, options.tried));
    }
    return sum;
  }

  totals filled(block_shape shape, double room, totals sum) {
    while (improve(shape, room, sum)) {
    }
    return sum;
  }

  bool improve(block_shape shape, double room, totals& sum) {
    const double now = cycles(shape, sum);
    double best_worth = 0;
    int best_table = 0;
    int best_option = 0;
    for (int table = 0; table < count_; ++table) {
      const totals others = sum.plus(totals_of(table, tables_[table].tried), -1);
      for (int option = tables_[table].tried + 1; option < tables_[table].count; ++option) {
        const totals next = others.plus(totals_of(table, option));
        if (next.shared_bytes > room && next.shared_bytes > sum.shared_bytes) break;
        const double worth = (now - cycles(shape, next)) / (next.shared_bytes - sum.shared_bytes + 1);
        if (worth <= best_worth) continue;
        best_worth = worth;
        best_table = table;
        best_option = option;
      }
    }
    if (best_worth == 0) return false;
    sum = sum.plus(totals_of(best_table, tables_[best_table].tried), -1).plus(totals_of(best_table, best_option));
    tables_[best_table].tried = best_option;
    return true;
  }

  void keep_if_best(block_shape shape, const totals& sum) {
    const double found = cycles(shape, sum);
    if (best_.threads != 0 && found >= best_cycles_) return;
    const u32 resident = resident_blocks(shape, sum);
    best_ = {shape.threads, resident, static_cast<u32>(sum.shared_bytes), resident < shape.resident};
    best_cycles_ = found;
    for (int table = 0; table < count_; ++table) tables_[table].chosen = tables_[table].tried;
  }

  gpu_profile gpu_;
  u64 own_bytes_;
  u32 shared_budget_;
  table_options* tables_;
  int count_;
  workload work_{};
  launch_plan best_;
  double best_cycles_ = 0;
};

}  // namespace warptab::detail
