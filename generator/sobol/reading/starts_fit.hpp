// How well some entries obey Sobol's method. A mutated table fails a few tests; a misread one fails most.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sobol/reading/starts_layout.hpp"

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

/// The best layout offered so far.
class Contest {
 public:
  void offer(StartsLayout layout, const std::function<bool(const StartsFit&)>& holds);
  const std::optional<StartsLayout>& best() const { return best_; }

 private:
  std::optional<StartsLayout> best_;
};

/// Pairing every array with every other would take hours in a file of thousands, so only the likeliest compete.
template <class T, class Likelihood>
void keep_likeliest(std::vector<T>& all, Likelihood likelihood) {
  constexpr std::size_t most = 24;
  if (all.size() <= most) return;
  std::ranges::stable_sort(all, std::greater(), likelihood);
  all.resize(most);
}

/// Drops the empty entries at the end, for arrays are often declared larger than the table that they hold.
void drop_unused(std::vector<Entry>& entries);

}  // namespace warptab::sobol
