// How well some entries obey Sobol's method. A mutated table fails a few tests; a misread one fails most.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {

/// Enough to reach degree 9, so that a layout that is off by one row fails at several changes of degree.
inline constexpr std::size_t sampled_entries = 64;

struct StartsFit {
  std::size_t entries = 0;
  /// The polynomial is primitive, and no earlier entry has it.
  std::size_t primitive = 0;
  /// Each m_k up to the degree is odd and below 2^k.
  std::size_t valid = 0;
  /// The m values stop at the degree, or go on as the recurrence would.
  std::size_t delimited = 0;
  /// Of the leading entries: those whose degree is not the one that published tables have there, or does not fit
  /// their coefficients or their row. Mutations seldom do that, and a wrong layout nearly always does.
  std::size_t unusual = 0;
  /// Every slot holds a number, so that the rows cannot show where they stop.
  bool filled = true;

  explicit StartsFit(std::span<const Entry> sample);

  bool mostly(std::size_t count) const { return entries > 0 && 2 * count >= entries; }
  bool nearly_all(std::size_t count) const { return count > 0 && entries - count <= 1 + entries / 10; }
  /// Half of the small odd numbers are primitive by chance, so that test asks for more.
  bool holds() const {
    const bool polynomials = primitive > 0 && (3 * primitive >= 2 * entries || primitive + 1 == entries);
    return polynomials && mostly(valid) && mostly(delimited);
  }
  std::size_t passed() const { return primitive + valid + delimited; }
};

/// The degree that published tables have at one of the sampled entries: 1, 2, 3, 3, 4, 4, 5 and so on.
int usual_degree(std::size_t index);

/// Chooses among the layouts of some arrays. It follows `stored_by`, and where `fields` states what the numbers are,
/// it asks for no evidence.
class Contest {
 public:
  explicit Contest(const manifest::SobolOptions& options);

  /// `is_whole` says whether so many entries leave no polynomial and no m value over.
  void offer(StartsLayout layout, const std::function<bool(const StartsFit&)>& holds,
             const std::function<bool(std::size_t)>& is_whole = nullptr);
  std::optional<StartsLayout> best() const;

 private:
  bool stated_;
  std::optional<StoredBy> stored_by_;
  std::optional<StartsLayout> best_;
  std::vector<StartsLayout> plain_;
};

/// Pairing every array with every other would take hours in a file of thousands, so only the likeliest meet all others.
inline constexpr std::size_t most_paired = 24;

template <class T, class Likelihood>
void keep_likeliest(std::vector<T>& all, std::size_t most, Likelihood likelihood) {
  if (all.size() <= most) return;
  std::ranges::stable_sort(all, std::greater(), likelihood);
  all.resize(most);
}

/// Drops the empty entries at the end, for arrays are often declared larger than the table that they hold.
void drop_unused(std::vector<Entry>& entries);

}  // namespace warptab::sobol
