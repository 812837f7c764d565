// What integrate does on both the CPU and the GPU: reading its options, and summing a body over a block's points.
#pragma once

#include <warptab/detail/sobol/for_each_point.hpp>
#include <warptab/detail/table_set.hpp>
#include <warptab/sobol/replicate_sums.hpp>
#include <warptab/sobol/split.hpp>
#include <warptab/sobol/values.hpp>

namespace warptab {

/// For integrate: the body returns `Count` numbers.
template <int Count>
struct outputs {
  static_assert(Count >= 1, "warptab: an integral has at least one output");
};

/// For integrate: the scramble of the replicates. Under scramble::none, the one replicate is the table as it is.
template <scramble Kind>
struct scrambled_by {};

namespace detail {

struct integration_job {
  range points;
  int replicates;
  u64 seed;
};

/// `Other` are the tables that the body takes after its point.
template <class Table, int Outputs, scramble Kind, class... Other>
struct integration : expect_sobol<Table> {
  // A type that is no table stops here.
  static_assert(((sizeof(expect_table<Other>) != 0) && ...));
  static constexpr bool is_valid = is_sobol<Table> && (is_table<Other> && ...);
  static constexpr int outputs = Outputs;

  template <class Option>
  static integration<Table, Outputs, Kind, Other..., Option> with(Option*);
  template <int Count>
  static integration<Table, Count, Kind, Other...> with(warptab::outputs<Count>*);
  template <scramble Chosen>
  static integration<Table, Outputs, Chosen, Other...> with(scrambled_by<Chosen>*);

  static void check(const integration_job& job) {
    checked_index(Table::rules(), job.points);
    check_summed_count(job.points.count);
    require(Kind != scramble::none || job.replicates == 1, status::invalid_argument,
            "without a scramble the replicates would all be the same; ask for 1");
  }

  template <class Stream>
  WARPTAB_HOST_DEVICE static auto replicate(const Stream& table, [[maybe_unused]] u64 seed,
                                            [[maybe_unused]] u64 number) {
    if constexpr (Kind == scramble::none) {
      return table;
    } else {
      return table.template scrambled<Kind>(seed + (number << 32));
    }
  }
};

template <class Integration, class... Options>
struct with_options {
  using type = Integration;
};
template <class Integration, class First, class... Rest>
struct with_options<Integration, First, Rest...>
    : with_options<decltype(Integration::with(static_cast<First*>(nullptr))), Rest...> {};

/// A linear scramble has the variance of Owen's, and costs a point nothing once it is worked into the table.
template <class Table, class... Options>
using integration_of = typename with_options<integration<Table, 1, scramble::lms>, Options...>::type;

/// One thread's sums of a body's outputs, for one replicate.
template <int Outputs>
struct output_sums {
  binned_total* totals;
  binned_sum sums[Outputs] = {};

  template <class Number>
  WARPTAB_HOST_DEVICE void add(Number value) {
    add(values<Number, 1>{{value}});
  }

  template <class Number, int Size>
  WARPTAB_HOST_DEVICE void add(const values<converted_to<Number>, Size>& given) {
    add(static_cast<const values<Number, Size>&>(given));
  }

  template <class Number, int Size>
  WARPTAB_HOST_DEVICE void add(const values<Number, Size>& given) {
    static_assert(Size == Outputs,
                  "warptab: list warptab::outputs<N> after the table, for a body that returns N values");
    using Real = conditional<is_real<Number>, Number, double>;
    WARPTAB_UNROLL
    for (int i = 0; i < Outputs; ++i) sums[i].add(static_cast<Real>(given[i]), totals[i]);
  }

  /// Every thread of the block calls this.
  WARPTAB_HOST_DEVICE void hand_over() {
    constexpr int lanes = warp<32>::size;
    const bool in_whole_warp = (thread_grid::thread() | (lanes - 1)) < thread_grid::block_size();
    WARPTAB_UNROLL
    for (int i = 0; i < Outputs; ++i) {
      in_whole_warp ? sums[i].template hand_over<lanes>(totals[i]) : sums[i].template hand_over<1>(totals[i]);
    }
  }
};

/// A long point is usually read in a loop, as a bridge does, and could not stay in registers.
template <class Table>
using integration_form =
    conditional<(warp<32>::size > 1 && point_registers<Table> > 64 && point_registers<Table> <= 4096), form::shared,
                form::automatic>;

WARPTAB_CALLS_USER_CODE
template <class Body, class... Arguments>
WARPTAB_HOST_DEVICE auto call_user(const Body& body, const Arguments&... arguments) {
  return body(arguments...);
}

/// Adds the body's values at `points` to `totals`. Every thread of the block calls this.
template <int Outputs, class Table, class Body, class... Other>
WARPTAB_HOST_DEVICE void sum_in_block(const Table& table, range points, binned_total* totals, const Body& body,
                                      const Other&... other) {
  output_sums<Outputs> sums{totals};
  const auto add_value = [&](const auto& point) { sums.add(call_user(body, point, other...)); };
  const workers block{0, 1, {thread_grid::thread(), thread_grid::block_size()}};
  visit_points<integration_form<Table>>(table, points, block, add_value);
  sums.hand_over();
}

/// The body of integrate's kernel. The replicates are laid end to end, and each block takes an equal stretch of them.
template <class Integration, class Table, class Body, class... Other>
WARPTAB_HOST_DEVICE void sum_share_of_grid(const Table& table, const integration_job& job, binned_total* totals,
                                           const Body& body, const Other&... other) {
  constexpr u64 granule = 256;
  const u64 granules = (job.points.count + granule - 1) / granule;
  const range share = split(granules * job.replicates, thread_grid::block(), thread_grid::blocks());
  u64 number = share.first / granules;
  u64 skipped = share.first % granules;
  for (u64 left = share.count; left != 0; ++number, skipped = 0) {
    const u64 taken = left < granules - skipped ? left : granules - skipped;
    const u64 end = skipped + taken == granules ? job.points.count : (skipped + taken) * granule;
    auto replicate = Integration::replicate(table, job.seed, number);
    sum_in_block<Integration::outputs>(in_own_launch<decltype(replicate)>{replicate},
                                       {job.points.first + skipped * granule, end - skipped * granule},
                                       totals + number * Integration::outputs, body, other...);
    left -= taken;
  }
}

template <int Outputs>
binned_total* totals_of(replicate_sums<Outputs>& sums) {
  return reinterpret_cast<binned_total*>(sums.data());
}

template <int Outputs>
void set_counts(replicate_sums<Outputs>& sums, u64 count) {
  for (int i = 0; i < Outputs * sums.replicates(); ++i) totals_of(sums)[i].count = static_cast<i64>(count);
}

/// A table in host memory with its linear scramble worked in, as scrambled_copy is in shared memory.
template <class Table>
struct scrambled_on_host : Table {
  using word_type = typename Table::word_type;
  using scramble_type = fixed_scramble<scramble::none>;
  static constexpr bool is_known = false;

  /// A row for each column, and then the shifts.
  const word_type* words;

  scrambled_on_host(const Table& table, std::vector<word_type>& memory) : Table(table) {
    memory.resize((Table::columns() + 1) * u64{Table::dimensions()});
    for (u32 i = 0; i < memory.size(); ++i) memory[i] = scrambled_entry<Table::columns()>(table, i);
    words = memory.data();
  }

  WARPTAB_HOST_DEVICE word_type direction(u32 dimension, int column) const {
    return words[column * Table::dimensions() + dimension];
  }
  WARPTAB_HOST_DEVICE word_type shift(u32 dimension) const { return direction(dimension, Table::columns()); }
  WARPTAB_HOST_DEVICE static detail::randomisation randomisation() { return {}; }
};

template <class Table, int Outputs, scramble Kind, class... Other, class Body>
void integrate_on_cpu(integration<Table, Outputs, Kind, Other...> how, const integration_job& job, const Body& body,
                      replicate_sums<Outputs>& sums) {
  how.check(job);
  std::vector<typename Table::word_type> memory;
  for (int number = 0; number < job.replicates; ++number) {
    const auto table = how.replicate(Table{}, job.seed, number);
    binned_total* const totals = totals_of(sums) + number * Outputs;
    if constexpr (Kind == scramble::lms && !may_be_shuffled<Table>()) {
      sum_in_block<Outputs>(scrambled_on_host(table, memory), job.points, totals, body, Other{}...);
    } else {
      sum_in_block<Outputs>(table, job.points, totals, body, Other{}...);
    }
  }
  set_counts(sums, job.points.count);
}

}  // namespace detail
}  // namespace warptab
