#include "sobol/audit/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace warptab::sobol {
namespace {

/// Writes the findings of one dimension. `sound` is the reference's dimension, or empty if there is none.
class Examiner {
 public:
  Examiner(const Reading& reading, std::size_t dimension, std::vector<Finding>& findings, Columns sound = {},
           std::string_view sound_name = {})
      : reading_(reading),
        dimension_(dimension),
        findings_(findings),
        columns_(reading.matrices[dimension]),
        bits_(reading.matrices.bits),
        sound_(sound),
        sound_name_(sound_name) {}

  /// A finding that concerns the whole dimension.
  void whole(std::string_view kind, std::string message) {
    const int column = sound_.empty() ? 0 : first_difference(columns_, sound_);
    findings_.push_back({dimension_, kind, column, reading_.where(dimension_, 0), std::move(message)});
  }

  void added(std::uint64_t constant) {
    whole("added-constant", fmt::format("{0} ({0:#x}) is added to every word, modulo 2^{1}", constant, bits_));
  }

  /// Reports zeros at the end of the row, and looks no further at them. True if there is nothing else to explain.
  bool short_row() {
    const int size = std::min(static_cast<int>(columns_.size()), bits_);
    int given = static_cast<int>(columns_.size());
    while (given > 0 && columns_[given - 1] == 0) --given;
    if (given >= size) return false;
    findings_.push_back({dimension_, "short-row", given, reading_.where(dimension_, std::max(given - 1, 0)),
                         fmt::format("the row stops after {} of {} columns, and the rest is zero", given, size)});
    columns_ = columns_.first(given);
    if (!sound_.empty()) sound_ = sound_.first(given);
    return sound_.empty() || changed() == 0;
  }

  /// The changes that turn all of the sound columns into these at once.
  bool transformed() {
    const auto is_mirror = [&](std::uint64_t word, std::uint64_t was) { return word == mirrored(was, bits_); };
    const int first = first_difference(columns_, sound_);
    if (const std::optional<std::uint64_t> constant = added_constant(columns_, sound_, bits_)) {
      added(*constant);
    } else if (std::ranges::equal(columns_, sound_, is_mirror)) {
      whole("mirrored", fmt::format("each word is the mirror image of {}'s", sound_name_));
    } else if (first + 2 < std::ssize(columns_) &&
               std::equal(sound_.begin() + first + 1, sound_.end(), columns_.begin() + first)) {
      add("short-row", first, fmt::format("column {} is left out, and the later ones have moved up", first + 1));
    } else if (is_scramble()) {
      whole("scramble", fmt::format("this is {}'s matrix under a linear scramble", sound_name_));
    } else {
      return false;
    }
    return true;
  }

  /// For a table of starting values.
  void recipe(const Recipe& given, std::optional<Polynomial> sound_polynomial) {
    const int s = degree(given.polynomial);
    const int sound_starts = sound_polynomial ? std::min(s, degree(*sound_polynomial)) : s;
    polynomial(given.polynomial, sound_polynomial);
    std::vector<int> wrong;
    for (int k = 0; k < static_cast<int>(std::min(given.m.size(), columns_.size())); ++k) {
      const std::uint64_t m = given.m[k];
      const bool differs = !sound_.empty() && k < sound_starts && columns_[k] != sound_[k];
      if (k >= std::max(s, 1) && k < bits_ && m != m_of(next_column(given.polynomial, columns_.first(k)), k, bits_)) {
        departure({k, next_column(given.polynomial, columns_.first(k)), true}, s);
      } else if (m % 2 == 0) {
        even_m(k, m);
      } else if (m > low_bits(k + 1)) {
        add("oversized-m", k, fmt::format("m_{0} is {1}, but it must be below 2^{0}{2}", k + 1, m, sound_m(k)));
        if (!sound_.empty()) findings_.back().column = changed_from(k);
      } else if (differs) {
        wrong.push_back(k);
      }
    }
    wrong_m(wrong);
  }

  /// For whole matrices. False if they are too far from what the polynomial gives.
  bool trace(Polynomial given, std::optional<Polynomial> sound_polynomial) {
    const int s = std::min(std::max(degree(given), 1), static_cast<int>(columns_.size()));
    const bool same_degree = sound_polynomial && degree(*sound_polynomial) == degree(given);
    const std::vector<std::uint64_t> own = mended(given, columns_);
    const auto found = departures(columns_, given, (same_degree ? sound_ : Columns(own)).first(s));
    if (!found) return false;
    polynomial(given, sound_polynomial);
    std::vector<int> wrong;
    for (int k = 0; k < s && k < bits_; ++k) {
      const auto at = std::ranges::find(*found, k, &Departure::column);
      const std::uint64_t m = m_of(columns_[k], k, bits_);
      if (at != found->end() && (!at->carried || realigned(m, k + 1, bits_) != columns_[k])) {
        departure(*at, s);
      } else if (m % 2 == 0) {
        even_m(k, m);
      } else if (sound_polynomial && k < degree(*sound_polynomial) && columns_[k] != sound_[k]) {
        wrong.push_back(k);
      }
    }
    wrong_m(wrong);
    for (const Departure& later : *found) {
      if (later.column >= s) departure(later, s);
    }
    return true;
  }

  /// What is left when nothing simple explains the columns.
  void unexplained(std::optional<Polynomial> expected) {
    const std::vector<int> broken = expected ? breaks(*expected, columns_) : std::vector<int>();
    const int first = sound_.empty() ? 0 : first_difference(columns_, sound_);
    if (!broken.empty() && (sound_.empty() || broken[0] == first)) {
      add("recurrence-break", broken[0],
          fmt::format(
              "the recurrence breaks at column {}{}", broken[0] + 1,
              sound_.empty() ? "" : fmt::format(": {}; {}", word_against(first, sound_[first]), count_changed())));
    } else if (sound_.empty()) {
      whole("no-recurrence", "the columns follow no recurrence, as those of the other dimensions do");
    } else {
      add("different", first, fmt::format("{}; {}", word_against(first, sound_[first]), count_changed()));
    }
  }

  /// For a reference that has no recurrence to go by. False if most words differ.
  bool changed_words() {
    if (4 * changed() > std::ssize(columns_)) return false;
    for (int k = 0; k < std::ssize(columns_); ++k) {
      if (columns_[k] != sound_[k]) departure({k, sound_[k], false}, static_cast<int>(columns_.size()));
    }
    return true;
  }

 private:
  void add(std::string_view kind, int column, std::string message) {
    findings_.push_back({dimension_, kind, column, reading_.where(dimension_, column), std::move(message)});
  }

  int changed() const {
    int count = 0;
    for (std::size_t k = 0; k < columns_.size(); ++k) count += columns_[k] != sound_[k] ? 1 : 0;
    return count;
  }
  std::string count_changed() const { return fmt::format("{} of {} words differ", changed(), columns_.size()); }

  std::optional<int> changed_from(int column) const {
    const int size = static_cast<int>(columns_.size());
    if (column >= size) return std::nullopt;
    const int first =
        column + (sound_.empty() ? 0 : first_difference(columns_.subspan(column), sound_.subspan(column)));
    return first < size ? std::optional(first) : std::nullopt;
  }

  /// One bit below the diagonal of the identity is a scramble too, but better called a flipped bit.
  bool is_scramble() const {
    if (4 * changed() <= std::ssize(columns_)) return false;
    const std::optional<std::vector<std::uint64_t>> upper = unscrambled(columns_, bits_);
    return upper && upper == unscrambled(sound_, bits_);
  }

  std::string sound_m(int k) const {
    return sound_.empty() ? "" : fmt::format("; {} has {}", sound_name_, m_of(sound_[k], k, bits_));
  }

  std::string word_against(int k, std::uint64_t expected) const {
    const int digits = 2 + (bits_ + 3) / 4;
    return fmt::format("column {} is {:#0{}x}, not {:#0{}x}", k + 1, columns_[k], digits, expected, digits);
  }

  void even_m(int k, std::uint64_t m) {
    add("even-m", k, fmt::format("m_{} is {}, but it must be odd{}", k + 1, m, sound_m(k)));
  }

  void wrong_m(const std::vector<int>& wrong) {
    if (wrong.empty()) return;
    const int k = wrong[0];
    add("wrong-m", k,
        fmt::format("m_{} is {}{}{}", k + 1, m_of(columns_[k], k, bits_), sound_m(k),
                    wrong.size() > 1 ? fmt::format(", and {} later starting values differ", wrong.size() - 1) : ""));
  }

  void polynomial(Polynomial given, std::optional<Polynomial> sound) {
    if (given == sound || (given == 1 && !sound)) return;
    std::string_view kind = "wrong-polynomial";
    std::string message = fmt::format("the polynomial is {} ({})", polynomial_text(given), given);
    if (given != 1 && !is_primitive(given)) {
      const Polynomial factor = smallest_factor(given);
      kind = factor == given ? "non-primitive-polynomial" : "reducible-polynomial";
      message += factor == given ? ", which is irreducible but not primitive"
                                 : fmt::format(", which is divisible by {}", polynomial_text(factor));
    } else if (!sound) {
      return;
    }
    if (sound) {
      message += fmt::format("; {} has {}{} ({})", sound_name_,
                             mirrored(given, degree(given) + 1) == *sound ? "its reciprocal, " : "",
                             polynomial_text(*sound), *sound);
    }
    const int first = degree(std::min(given, sound.value_or(given)));
    const Location where = reading_.recipes.empty()
                               ? reading_.where(dimension_, std::min<int>(first, columns_.size() - 1))
                               : reading_.recipes[dimension_].polynomial_at;
    findings_.push_back({dimension_, kind, changed_from(first), where, message});
  }

  void departure(const Departure& found, int starts) {
    const int k = found.column;
    const std::uint64_t flipped = columns_[k] ^ found.expected;
    const std::string broken = k >= starts ? fmt::format("the recurrence breaks at column {}", k + 1) : "";
    if (found.carried && k >= starts) {
      const bool is_m = k < bits_ && realigned(m_of(flipped, k, bits_), k + 1, bits_) == flipped;
      add("recurrence-break", k,
          fmt::format("{}, and goes on from there: {}", broken,
                      is_m ? fmt::format("m_{} is {}, not {}", k + 1, m_of(columns_[k], k, bits_),
                                         m_of(found.expected, k, bits_))
                           : word_against(k, found.expected)));
      return;
    }
    const bool one_bit = std::has_single_bit(flipped);
    add(one_bit ? "flipped-bit" : "wrong-word", k,
        fmt::format("{}{}{}{}", word_against(k, found.expected),
                    one_bit ? fmt::format(": bit {} is flipped", degree(flipped)) : "", broken.empty() ? "" : "; ",
                    broken));
  }

  const Reading& reading_;
  std::size_t dimension_;
  std::vector<Finding>& findings_;
  Columns columns_;
  int bits_;
  Columns sound_;
  std::string_view sound_name_;
};

std::size_t number(const Reading& reading, std::size_t dimension) { return reading.skipped + dimension + 1; }

bool report_repeat(Examiner& examiner, const Reading& reading, const DimensionIndex& own, std::size_t dimension) {
  const std::size_t first = own.find(reading.matrices[dimension]).value_or(dimension);
  if (first == dimension || reading.matrices[dimension][0] == 0) return false;
  examiner.whole("repeated-dimension", fmt::format("it repeats dimension {}", number(reading, first)));
  return true;
}

/// The dimension is the reference's dimension `home`, which counts from the reference's own start.
void report_move(Examiner& examiner, const Reading& reading, const Reference& reference, std::size_t dimension,
                 std::size_t home) {
  const std::size_t other = home - reference.offset;
  const auto holds = [&](Columns columns) {
    return home >= reference.offset && other < reading.matrices.dimensions() &&
           std::ranges::equal(reading.matrices[other], columns);
  };
  if (holds(reference[dimension])) {
    examiner.whole("exchanged-dimensions", fmt::format("it is exchanged with dimension {}", number(reading, other)));
  } else if (holds(reading.matrices[dimension])) {
    examiner.whole("repeated-dimension", fmt::format("it repeats dimension {}", number(reading, other)));
  } else {
    examiner.whole("misplaced-dimension", fmt::format("this is dimension {} of {}", home + 1, reference.name));
  }
}

}  // namespace

Method::Method(const Reading& reading) {
  const Matrices& matrices = reading.matrices;
  std::size_t known = 0;
  std::size_t changed = 0;
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) {
    std::optional<Polynomial>& polynomial = polynomials.emplace_back();
    if (!reading.recipes.empty()) {
      polynomial = reading.recipes[d].polynomial;
    } else if (const auto upper = unscrambled(matrices[d], matrices.bits); upper) {
      const bool scrambled_here = first_difference(*upper, matrices[d]) < matrices.columns;
      polynomial = evident_polynomial(*upper);
      // One bit below the diagonal is a scramble too, but taking that off breaks the recurrence.
      const bool flawless = polynomial && is_primitive(*polynomial) && breaks(*polynomial, *upper).empty();
      const auto as_written = scrambled_here && !flawless ? evident_polynomial(matrices[d]) : std::nullopt;
      changed += polynomial && scrambled_here && !as_written ? 1 : 0;
      if (as_written) polynomial = as_written;
    } else {
      polynomial = evident_polynomial(matrices[d]);
    }
    known += polynomial ? 1 : 0;
  }
  is_sobol = 2 * known > matrices.dimensions();
  scrambled = is_sobol && 2 * changed > known;
}

std::vector<Finding> find_faults(const Reading& reading, const Method& method) {
  const Matrices& matrices = reading.matrices;
  const DimensionIndex own(matrices);
  std::unordered_map<Polynomial, std::size_t> users;
  std::vector<Finding> findings;
  int highest = 0;
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) {
    const std::optional<Polynomial> polynomial = method.polynomials[d];
    const std::size_t user = polynomial ? users.emplace(*polynomial, d).first->second : d;
    highest = std::max(highest, degree(polynomial.value_or(1)));
    Examiner examiner(reading, d, findings);
    if (report_repeat(examiner, reading, own, d)) continue;
    if (user != d && method.is_sobol) {
      examiner.whole("repeated-polynomial",
                     fmt::format("it has the polynomial of dimension {}", number(reading, user)));
    }
    if (!reading.recipes.empty()) {
      examiner.recipe(reading.recipes[d], std::nullopt);
    } else if (const std::optional<std::uint64_t> constant = evident_constant(matrices[d], matrices.bits)) {
      examiner.added(*constant);
    } else if (examiner.short_row() || !method.is_sobol || (method.scrambled && polynomial)) {
      continue;
    } else if (polynomial ? !examiner.trace(*polynomial, std::nullopt) : matrices.columns >= highest + 8) {
      // Without columns to spare, a sound dimension of a higher degree shows no recurrence either.
      examiner.unexplained(polynomial);
    }
  }
  return findings;
}

std::vector<Finding> find_differences(const Reading& reading, const Method& method, const Reference& reference) {
  const DimensionIndex own(reading.matrices);
  const DimensionIndex theirs(reference.matrices);
  std::vector<Finding> findings;
  for (std::size_t d = 0; d < reading.matrices.dimensions() && reference.covers(d); ++d) {
    const Columns columns = reading.matrices[d];
    if (std::ranges::equal(columns, reference[d])) continue;
    Examiner examiner(reading, d, findings, reference[d], reference.name);
    if (const std::optional<std::size_t> home = theirs.find(columns)) {
      report_move(examiner, reading, reference, d, *home);
      continue;
    }
    if (report_repeat(examiner, reading, own, d)) continue;

    const std::optional<Polynomial> sound = reference.recipes.empty()
                                                ? evident_polynomial(reference[d])
                                                : reference.recipes[reference.offset + d].polynomial;
    const std::optional<Polynomial> given = method.polynomials[d];
    if (reading.recipes.empty() && examiner.short_row()) continue;
    const std::size_t before = findings.size();
    if (!reading.recipes.empty()) {
      examiner.recipe(reading.recipes[d], sound);
    } else if (!examiner.transformed()) {
      // A polynomial that all the columns obey explains them better than a few breaks in the expected one.
      const bool other = given && given != sound && breaks(*given, columns).empty();
      if (sound && !(other && breaks(*sound, columns).size() > 1) && breaks(*sound, reference[d]).empty()) {
        examiner.trace(*sound, sound);
      }
      if (findings.size() == before && !examiner.changed_words() && sound && given) examiner.trace(*given, sound);
    }
    if (findings.size() == before) examiner.unexplained(sound);
  }
  return findings;
}

}  // namespace warptab::sobol
