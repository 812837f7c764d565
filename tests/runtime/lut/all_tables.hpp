// The generated tables, and the lookups that the CPU and GPU tests make in each.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "box.cuh"
#include "box_staged_turns.cuh"
#include "box_turns.cuh"
#include "bytes.cuh"
#include "bytes_warp.cuh"
#include "colour.cuh"
#include "crc_constant.cuh"
#include "crc_constexpr.cuh"
#include "crc_global.cuh"
#include "crc_shared.cuh"
#include "crc_texture.cuh"
#include "crc_warp.cuh"
#include "ends.cuh"
#include "even.cuh"
#include "even_alternating.cuh"
#include "even_constant.cuh"
#include "even_copies.cuh"
#include "even_texture.cuh"
#include "even_warp.cuh"
#include "family.cuh"
#include "filtered.cuh"
#include "filtered_box.cuh"
#include "fitted.cuh"
#include "floats.cuh"
#include "geometric.cuh"
#include "geometric_cells.cuh"
#include "half.cuh"
#include "half_plain.cuh"
#include "half_shared.cuh"
#include "linked.cuh"
#include "longs.cuh"
#include "narrow_warp.cuh"
#include "own.cuh"
#include "own_shared.cuh"
#include "own_spline.cuh"
#include "own_texture.cuh"
#include "partly_staged.cuh"
#include "plane.cuh"
#include "plane_cells.cuh"
#include "power.cuh"
#include "power_shared.cuh"
#include "ramp.cuh"
#include "rounded.cuh"
#include "rounded_shared.cuh"
#include "row.cuh"
#include "row_shared.cuh"
#include "row_texture.cuh"
#include "row_turns.cuh"
#include "sawtooth.cuh"
#include "smooth.cuh"
#include "smooth_double.cuh"
#include "smooth_turns.cuh"
#include "solved.cuh"
#include "solved_spline.cuh"
#include "spline.cuh"
#include "spline_shared.cuh"
#include "steps.cuh"
#include "two_layouts.cuh"
#include "uneven.cuh"
#include "uneven_cached.cuh"
#include "uneven_shared.cuh"
#include "uploaded.cuh"

namespace warptab::testing {

/// A table, and the one whose direct calls on the host it must equal.
template <class Tested, class Plain = Tested>
struct Twins {
  using Table = Tested;
  using Reference = Plain;
};

namespace twins {
using namespace lookups;
using All = ::testing::Types<
    Twins<even>, Twins<even_constant, even>, Twins<even_texture, even>, Twins<even_warp, even>,
    Twins<even_copies, even>, Twins<even_alternating, even>, Twins<tight::two_layouts, even>,
    Twins<tight::narrow_warp, even>, Twins<row>, Twins<row_shared, row>, Twins<row_texture, row>,
    Twins<tight::partly_staged, row>, Twins<lookups::half>, Twins<half_shared, lookups::half>,
    Twins<uneven_shared, uneven>, Twins<tight::linked, uneven>, Twins<power>, Twins<power_shared, power>,
    Twins<rounded>, Twins<rounded_shared, rounded>, Twins<spline_shared, spline>, Twins<plane>,
    Twins<plane_cells, plane>, Twins<smooth>, Twins<steps>, Twins<colour>, Twins<box>, Twins<family>, Twins<fitted>,
    Twins<bytes>, Twins<bytes_warp, bytes>, Twins<half_plain, lookups::half>, Twins<row_turns, row>,
    Twins<uneven_cached, uneven>, Twins<box_turns, box>, Twins<box_staged_turns, box>, Twins<sawtooth>,
    Twins<smooth_turns, smooth_double>, Twins<longs>, Twins<floats>, Twins<own_shared, own>, Twins<own_texture, own>,
    Twins<own_spline>, Twins<geometric_cells, geometric>, Twins<solved>, Twins<solved_spline>>;
}  // namespace twins

template <class Table>
struct Probe {
  int member;
  typename Table::input_type x[Table::inputs];
};

template <class Table, class... Listed>
inline constexpr bool is_one_of = (detail::is_same<Table, Listed> || ...);

/// A gradient takes nvcc seconds, so most tables give one derivative.
template <class Table>
inline constexpr int slopes_by = is_one_of<Table, lookups::even_alternating, lookups::plane, lookups::own_shared,
                                           lookups::geometric_cells, lookups::solved>
                                     ? detail::lookup::whole_gradient
                                     : Table::inputs - 1;

template <class Table>
struct Answer {
  typename Table::results_type value;
  decltype(Table{}.template numbers_at<slopes_by<Table>>(0, nullptr)) slope;
};

/// The calling thread's share of the probes.
template <class Table, class Accessor>
WARPTAB_HOST_DEVICE void answer_all(const Accessor& table, const Probe<Table>* probes, Answer<Table>* answers,
                                    u32 count) {
  for (u32 i = detail::thread_grid::block() * detail::thread_grid::block_size() + detail::thread_grid::thread();
       i < count; i += detail::thread_grid::blocks() * detail::thread_grid::block_size()) {
    const Probe<Table> probe = probes[i];
    // A twin's results have a type of their own.
    answers[i].value = detail::bit_cast<typename Table::results_type>(table.at(probe.member, probe.x));
    answers[i].slope = table.template numbers_at<slopes_by<Table>>(probe.member, probe.x);
  }
}

/// Inputs all over the domain and around it, on fifths, beside both ends, and every kind of extreme.
template <class Input>
Input awkward_input(std::mt19937& random, Input low, Input high) {
  using limits = std::numeric_limits<Input>;
  const double share = std::uniform_real_distribution(-0.1, 1.1)(random);
  const auto x = static_cast<Input>(low + (high - low) * (random() % 2 == 0 ? share : std::pow(share, 5)));
  const Input special[] = {low,
                           high,
                           Input(0),
                           limits::max(),
                           limits::lowest(),
                           limits::quiet_NaN(),
                           limits::infinity(),
                           Input(-limits::infinity()),
                           limits::denorm_min(),
                           Input(-0.0),
                           Input(1.3002),
                           Input(1e9),
                           Input(std::nextafter(low, limits::lowest())),
                           Input(std::nextafter(high, limits::max())),
                           Input(std::nextafter(high, low)),
                           Input(-limits::quiet_NaN())};
  const unsigned kind = random() % 8;
  if (kind == 0) return special[random() % std::size(special)];
  return kind == 1 ? static_cast<Input>(std::round(x * 5.0) / 5) : x;
}

template <class Table>
std::vector<Probe<Table>> awkward_probes() {
  std::mt19937 random(1);
  std::vector<Probe<Table>> probes(64 * 30);
  for (Probe<Table>& probe : probes) {
    probe.member = awkward_input<int>(random, -1, 5);
    for (int i = 0; i < Table::inputs; ++i) probe.x[i] = awkward_input(random, Table::low(i), Table::high(i));
  }
  return probes;
}

template <class Table, class Reference>
void expect_same_bits(const std::vector<Probe<Table>>& probes, const std::vector<Answer<Table>>& answers) {
  std::vector<Answer<Table>> expected(probes.size());
  answer_all<Table>(Reference{}, probes.data(), expected.data(), probes.size());
  for (std::size_t i = 0; i < probes.size(); ++i) {
    // Bits are what is compared. NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    ASSERT_EQ(std::memcmp(&answers[i], &expected[i], sizeof expected[i]), 0)
        << std::hexfloat << "at " << probes[i].x[0] << ": " << +answers[i].value[0] << " and slope "
        << +answers[i].slope.at[0] << ", not " << +expected[i].value[0] << " and " << +expected[i].slope.at[0];
  }
}

/// CRC-32("123456789") is 0xCBF43926. The table has 2^Bits entries.
template <int Bits, class Accessor>
WARPTAB_HOST_DEVICE u32 check_value(const Accessor& table) {
  u32 crc = ~0U;
  for (u32 letter = '1'; letter <= '9'; ++letter) {
    crc ^= letter;
    for (int bit = 0; bit < 8; bit += Bits) crc = table(crc % (1U << Bits)) ^ crc >> Bits;
  }
  return ~crc;
}

}  // namespace warptab::testing
