// Samples for a renderer: every pixel and every bounce has its own shuffled and scrambled copy of one small table.
//
// Scrambling a bounce's coordinates is not enough. Sample i would read point i at every bounce, so the samples that
// agree in their leading bits at one bounce would agree at all of them, and an integral over two bounces would never
// converge. So each bounce also shuffles the order of its points, by an Owen scramble of the index (Burley, Practical
// Hash-based Owen Scrambling, JCGT 9(4), 2020). That moves whole aligned blocks, so the first 2^m samples are still a
// net, and a render can stop at any time. For example, one bounce may take points 0, 1, 3, 2, 6, 7, 5, 4.
#pragma once

#include <warptab/detail/sobol/stream.hpp>

namespace warptab {
namespace detail {

/// The coordinates of one bounce. Dimensions count from 0.
template <class Table>
class shuffled_point {
 public:
  using word_type = typename Table::word_type;

  /// The scramble of 0 is taken out of the shuffled index, which then has no more bits than `sample`, and needs fewer
  /// direction numbers. That changes every point by one digital shift, which the coordinates' scramble absorbs.
  WARPTAB_HOST_DEVICE shuffled_point(u32 sample, u64 seed) : seed_(seed) {
    const scrambler shuffle(seed, /*dimension=*/~0u);
    const u32 index = shuffle.owen(sample, 32) ^ shuffle.owen(0u, 32);
#ifdef __CUDA_ARCH__
    // The dimensions share each test of the index, and the direction numbers become immediates.
    WARPTAB_UNROLL
    for (int column = 0; column < (Table::columns() < 32 ? Table::columns() : 32); ++column) {
      if (column != 0 && column % 8 == 0 && index >> column == 0) break;
      if ((index >> column & 1) != 0) add_column(column);
    }
#else
    for (u32 rest = index; rest != 0; rest &= rest - 1) add_column(lowest_bit(rest));
#endif
  }

  template <class Dimension>
  WARPTAB_HOST_DEVICE word_type word(Dimension dimension) const {
    const u32 d = checked_dimension(Table{}, dimension);
    return scrambler(seed_, d).owen(words_[d], Table::rules().bits);
  }
  template <class Real = float, class Dimension>
  WARPTAB_HOST_DEVICE Real uniform(Dimension dimension) const {
    return uniform_of<Real>(Table{}, word(dimension));
  }
  template <class Real = float, class Dimension>
  WARPTAB_HOST_DEVICE Real normal(Dimension dimension) const {
    return normal_of<Real>(Table{}, word(dimension));
  }
  template <class Dimension, class Law>
  WARPTAB_HOST_DEVICE typename Law::value_type draw(Dimension dimension, const Law& law) const {
    if constexpr (is_distribution<Law>) {
      return law.of(Table{}, word(dimension));
    } else {
      static_cast<void>(expect_distribution<Law>{});
      return {};
    }
  }

 private:
  WARPTAB_HOST_DEVICE void add_column(int column) {
    WARPTAB_UNROLL
    for (u32 d = 0; d < Table::dimensions(); ++d) words_[d] ^= Table::direction(d, column);
  }

  u64 seed_;
  /// Before their scramble.
  word_type words_[Table::fixed_dimensions] = {};
};

/// Stands in for the point of a type that is no Sobol table, so that one error is all that the user sees.
struct not_a_point {
  WARPTAB_HOST_DEVICE not_a_point(u32 /*sample*/, u64 /*seed*/) {}

  WARPTAB_HOST_DEVICE u32 word(u64 /*dimension*/) const { return 0; }
  template <class Real = float>
  WARPTAB_HOST_DEVICE Real uniform(u64 /*dimension*/) const {
    return 0;
  }
  template <class Real = float>
  WARPTAB_HOST_DEVICE Real normal(u64 /*dimension*/) const {
    return 0;
  }
  template <class Law>
  WARPTAB_HOST_DEVICE typename Law::value_type draw(u64 /*dimension*/, const Law& /*law*/) const {
    return {};
  }
};

}  // namespace detail

/// One sample of one pixel, on the host or the device. `Table` has the dimensions of one bounce, such as paths<4>.
/// It supplies the direction numbers and the mapping; its order and first index play no part.
template <class Table>
class pixel_sampler : detail::expect_sobol<Table> {
  using point_type = detail::conditional<detail::is_sobol<Table>, detail::shuffled_point<Table>, detail::not_a_point>;

 public:
  /// A pixel's samples count from 0. Another `seed`, such as a frame's number, gives independent samples.
  WARPTAB_HOST_DEVICE pixel_sampler(u32 pixel, u32 sample, u64 seed = 0)
      : seed_((u64{pixel} << 32) + seed * 0xd1342543de82ef95u), sample_(sample) {
    if constexpr (detail::is_sobol<Table>) {
      detail::require(u64{sample} >> 1 >> (Table::columns() - 1) == 0, status::out_of_range,
                      "sample %llu is past the table's last", sample);
    }
  }

  /// Has word(d), uniform(d), normal(d) and draw(d, law), as for_each_point's points do.
  WARPTAB_HOST_DEVICE point_type point(u32 bounce) const { return {sample_, seed_ + bounce}; }

 private:
  u64 seed_;
  u32 sample_;
};

}  // namespace warptab
