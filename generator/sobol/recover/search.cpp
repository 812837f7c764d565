// The words are found one bit at a time, from the top. A range that lies in one half of what its higher bits leave
// forces the next bit, which is a linear equation in that row of the matrix and the shift. Where the equations leave
// a choice, the search takes the roomier halves, and backs up if a lower bit then fails.
#include "sobol/recover/search.hpp"

#include <algorithm>
#include <random>

#include "sobol/gf2.hpp"

namespace warptab::sobol {
namespace {

/// A point whose range still limits its lower bits.
struct Constraint {
  /// Bit 0 stands for the first point's word, and bit k + 1 for column k.
  std::uint64_t terms;
  /// Of the bits that are not yet decided.
  WordRange words;
};
using Constraints = std::vector<Constraint>;

class Equations {
 public:
  explicit Equations(int full_rank) : missing_(full_rank) {}

  bool complete() const { return missing_ == 0; }
  /// An equation that depends on earlier ones is ignored.
  void add(std::uint64_t terms, bool value) { missing_ -= basis_.add(terms, value ? 1 : 0) ? 1 : 0; }

  /// Unknowns that are still free are 0.
  std::uint64_t solution(std::uint64_t unknowns) {
    std::uint64_t row = 0;
    for (; unknowns != 0; unknowns &= unknowns - 1) {
      const std::uint64_t unknown = unknowns & -unknowns;
      basis_.add(unknown, 0);
      row |= basis_.solve(unknown) == 1 ? unknown : 0;
    }
    return row;
  }

 private:
  Basis basis_;
  int missing_;
};

class Search {
 public:
  Search(const Constraints& points, int bits) : points_(points), bits_(bits) {
    // In a random order, the first few equations already have full rank.
    for (std::size_t i = points_.size(); i > 1; --i) std::swap(points_[i - 1], points_[random_() % i]);
    Basis all;
    for (const Constraint& point : points_) {
      full_rank_ += all.add(point.terms) ? 1 : 0;
      unknowns_ |= point.terms;
    }
  }

  /// For each bit of the words, which unknowns have it.
  std::optional<std::array<std::uint64_t, 64>> rows() {
    return descend(points_, bits_ - 1, true) ? std::optional(rows_) : std::nullopt;
  }

 private:
  bool descend(const Constraints& points, int bit, bool first_choice) {
    if (bit < 0) return true;
    const std::uint64_t half = std::uint64_t{1} << bit;
    Equations forced(full_rank_);
    for (const auto& [terms, words] : points) {
      if (forced.complete()) break;
      if (words.low >= half || words.high < half) forced.add(terms, words.low >= half);
    }
    const bool chooses = !forced.complete();
    const bool open = chooses && std::ranges::any_of(
                                     points, [&](const auto& p) { return p.words.high >= half && p.words.low < half; });
    // Starting afresh from the first choice does better than trying all that lies below an unlucky one.
    const int tries = !open ? 1 : first_choice ? 1 << 20 : 2;
    for (int attempt = 0; attempt < tries && budget_ > 0; ++attempt) {
      Equations chosen = forced;
      if (open) choose(chosen, points, half);
      rows_[bit] = chosen.solution(unknowns_);
      const std::optional<Constraints> rest = narrowed(points, rows_[bit], half);
      if (!rest) return false;
      if (open) budget_ -= 16 + std::ssize(points);
      if (descend(*rest, bit - 1, first_choice && !open)) return true;
    }
    return false;
  }

  /// Draws each open bit by the room that its halves have, the most lopsided bits first.
  void choose(Equations& equations, const Constraints& points, std::uint64_t half) {
    struct Wish {
      double urgency;
      std::uint64_t terms;
      bool upper;
    };
    std::vector<Wish> wishes;
    for (const auto& [terms, words] : points) {
      if (words.low >= half || words.high < half) continue;
      const auto below = static_cast<double>(half - words.low), above = static_cast<double>(words.high - half) + 1;
      const double share = above / (above + below);
      wishes.push_back({std::min(share, 1 - share) * fraction(), terms, fraction() < share});
    }
    std::ranges::stable_sort(wishes, {}, &Wish::urgency);
    for (const Wish& wish : wishes) {
      if (equations.complete()) break;
      equations.add(wish.terms, wish.upper);
    }
  }

  /// Nothing if the row gives some point a bit outside its range.
  static std::optional<Constraints> narrowed(const Constraints& points, std::uint64_t row, std::uint64_t half) {
    Constraints rest(points.size());
    std::size_t count = 0;
    for (const auto& [terms, words] : points) {
      const std::uint64_t base = __builtin_parityll(terms & row) * half;
      if (words.high < base || words.low > base + (half - 1)) return std::nullopt;
      rest[count] = {terms, {std::max(words.low, base) - base, std::min(words.high - base, half - 1)}};
      count += rest[count].words.low != 0 || rest[count].words.high != half - 1 ? 1 : 0;
    }
    rest.resize(count);
    return rest;
  }

  double fraction() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

  Constraints points_;
  int bits_;
  int full_rank_ = 0;
  std::uint64_t unknowns_ = 0;
  std::array<std::uint64_t, 64> rows_{};
  std::mt19937_64 random_;
  /// In points looked at. Ranges that have a solution seldom need a twentieth of it.
  std::ptrdiff_t budget_ = (1 << 15) + 48 * std::ssize(points_);
};

}  // namespace

std::optional<Dimension> search_dimension(const Observations& observed, std::uint64_t first_index) {
  Constraints points;
  for (const auto& [position, words] : observed.points) {
    // There is no unknown for column 64.
    const std::uint64_t changed = (position + first_index) ^ first_index;
    if (changed >> 63 == 0) points.push_back({changed << 1 | 1, words});
  }
  const auto rows = Search(points, observed.bits).rows();
  if (!rows) return std::nullopt;
  Dimension dimension;
  for (int bit = 0; bit < observed.bits; ++bit) {
    dimension.shift |= ((*rows)[bit] & 1) << bit;
    for (int k = 0; k < 63; ++k) dimension.columns[k] |= ((*rows)[bit] >> (k + 1) & 1) << bit;
  }
  // So far the shift has held the first point's word.
  dimension.shift = dimension.word_at(first_index);
  return dimension;
}

}  // namespace warptab::sobol
