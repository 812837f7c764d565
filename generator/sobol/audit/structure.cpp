#include "sobol/audit/structure.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "sobol/recurrence.hpp"

namespace warptab::sobol {
namespace {

std::string_view bytes_of(Columns columns) {
  return {reinterpret_cast<const char*>(columns.data()), columns.size_bytes()};
}

/// Each column that follows from a polynomial, after the one that gave it, confirms about `degree` bits.
bool is_beyond_chance(int degree, int following) { return (following - 1) * std::max(degree, 4) >= 24; }

/// The columns that the recurrence would give, starting from `starts`, if some were replaced on the way.
class Model {
 public:
  Model(Polynomial polynomial, Columns starts) : polynomial_(polynomial), starts_(starts) {}

  std::uint64_t expected() const {
    return size_ < starts_.size() ? starts_[size_] : next_column(polynomial_, Columns(words_).first(size_));
  }
  void take(std::uint64_t word) { words_[size_++] = word; }

  /// How many of the remaining columns it predicts, if it takes `word` next.
  int agreement(std::uint64_t word, Columns columns) const {
    Model future = *this;
    future.take(word);
    int agreed = 0;
    while (future.size_ < columns.size()) {
      const std::uint64_t next = future.expected();
      agreed += next == columns[future.size_] ? 1 : 0;
      future.take(next);
    }
    return agreed;
  }

 private:
  Polynomial polynomial_;
  Columns starts_;
  std::array<std::uint64_t, 64> words_{};
  std::size_t size_ = 0;
};

}  // namespace

int first_difference(Columns a, Columns b) { return static_cast<int>(std::ranges::mismatch(a, b).in1 - a.begin()); }

std::optional<std::uint64_t> added_constant(Columns columns, Columns sound, int bits) {
  const std::uint64_t constant = (columns[0] - sound[0]) & low_bits(bits);
  const auto fits = [&](std::uint64_t word, std::uint64_t was) { return word == ((was + constant) & low_bits(bits)); };
  return columns.size() > 2 && constant != 0 && std::ranges::equal(columns, sound, fits) ? std::optional(constant)
                                                                                         : std::nullopt;
}

std::optional<Polynomial> evident_polynomial(Columns columns) {
  const int count = static_cast<int>(columns.size());
  const std::optional<Polynomial> exact = find_polynomial(columns);
  if (exact && is_primitive(*exact) && is_beyond_chance(degree(*exact), count - degree(*exact))) return exact;

  // One replaced column can pass for a reducible polynomial of higher degree, so lower degrees go first.
  std::optional<Polynomial> best;
  int most = 0;
  const auto consider = [&](std::optional<Polynomial> polynomial) {
    if (!polynomial) return;
    const int s = degree(*polynomial);
    const int following = count - std::max(s, 1) - static_cast<int>(breaks(*polynomial, columns).size());
    if (following <= most || !is_beyond_chance(s, following) || 3 * following < count - s) return;
    best = polynomial;
    most = following;
  };
  consider(1);
  for (int s = 1; s < count - most && s <= highest_degree; ++s) {
    consider(polynomial_giving_last(columns.first(s + 1), s));
    consider(polynomial_giving_last(columns, s));
  }
  return best;
}

std::optional<std::uint64_t> evident_constant(Columns columns, int bits) {
  const std::uint64_t constant = (columns[0] - realigned(1, 1, bits)) & low_bits(bits);
  if (constant == 0 || std::min<int>(columns.size(), bits) < telling_columns) return std::nullopt;
  for (int k = 0; k < std::min<int>(columns.size(), bits); ++k) {
    if (std::countr_zero(columns[k] - constant) != bits - 1 - k) return std::nullopt;
  }
  return constant;
}

std::vector<std::uint64_t> mended(Polynomial polynomial, Columns columns) {
  std::vector<std::uint64_t> words(columns.begin(), columns.end());
  const int s = degree(polynomial);
  if (s == 0 || std::ssize(words) < 2 * s) return words;
  for (int k = s - 1; k >= 0; --k) {
    // The recurrence leaves v ^ (v >> s) of the earliest column v.
    words[k] = 0;
    std::uint64_t rest = words[k + s] ^ next_column(polynomial, Columns(words).first(k + s));
    for (; rest != 0; rest >>= s) words[k] ^= rest;
  }
  const auto changed =
      std::inner_product(words.begin(), words.end(), columns.begin(), 0, std::plus(), std::not_equal_to());
  // A column that is used only once cannot be told from a break in the column that uses it.
  const bool explains = changed == 1 && breaks(polynomial, words).empty() && breaks(polynomial, columns).size() > 1;
  return explains ? words : std::vector(columns.begin(), columns.end());
}

std::optional<std::vector<Departure>> departures(Columns columns, Polynomial polynomial, Columns starts) {
  const bool obeyed = breaks(polynomial, columns).empty();
  const std::size_t most_after_start = std::max<std::size_t>(1, (columns.size() - starts.size()) / 4);
  std::vector<Departure> found;
  std::size_t after_start = 0;
  Model model(polynomial, starts);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const std::uint64_t expected = model.expected();
    bool carried = false;
    if (columns[k] != expected) {
      const bool starting = k < starts.size();
      if (!starting && ++after_start > most_after_start) return std::nullopt;
      const int gain = obeyed ? 1 : model.agreement(columns[k], columns) - model.agreement(expected, columns);
      carried = gain > 0 || (gain == 0 && starting);
      found.push_back({static_cast<int>(k), expected, carried});
    }
    model.take(carried ? columns[k] : expected);
  }
  return found;
}

DimensionIndex::DimensionIndex(const Matrices& matrices) {
  if (matrices.columns < telling_columns) return;
  dimensions_.reserve(matrices.dimensions());
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) dimensions_.emplace(bytes_of(matrices[d]), d);
}

std::optional<std::size_t> DimensionIndex::find(Columns columns) const {
  const auto found = dimensions_.find(bytes_of(columns));
  return found == dimensions_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace warptab::sobol
