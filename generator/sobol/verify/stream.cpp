#include "sobol/verify/stream.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "base/ascii.hpp"
#include "base/limits.hpp"

namespace warptab::sobol {
namespace {

using read::Number;
using read::TextTable;

constexpr int least_power = -40;

/// No coordinate but 0 is smaller than the first of these, or larger than the last.
const std::array<double, 64> powers_of_ten = [] {
  std::array<double, 64> powers{};
  for (int i = 0; i < 64; ++i) powers[i] = std::strtod(fmt::format("1e{}", i + least_power).c_str(), nullptr);
  return powers;
}();

double half_unit(int power) { return power < least_power ? 0 : powers_of_ten[std::min(power - least_power, 63)] / 2; }

/// The power of ten of a number's first digit.
int first_digit(double value) {
  // The binary exponent times log10(2), which is 1233 / 4096, leaves two powers to choose from.
  const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52 & 0x7ff) - 1023;
  const int next = std::clamp((exponent * 1233 >> 12) + 1, least_power, least_power + 63);
  return std::abs(value) >= powers_of_ten[next - least_power] ? next : next - 1;
}

bool is_whole(const Number& cell) {
  return cell.kind == Number::Kind::integer || cell.real() == std::floor(cell.real());
}

/// Blanks the brackets round a point, and a numbered label such as "point 7:" before it. Numbers keep their places.
void undress(std::span<char> line, bool far) {
  const std::string_view text(line.data(), line.size());
  const std::size_t colon = text.find(':');
  if (!far && colon != std::string_view::npos && colon > 0 && is_digit(text[colon - 1]) &&
      text.find_first_of("#%") == std::string_view::npos && text.find(':', colon + 1) == std::string_view::npos) {
    std::fill_n(line.begin(), colon + 1, ' ');
  }
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos || std::string_view("[({").find(text[first]) == std::string_view::npos) return;
  std::ranges::replace_if(
      line, [](char c) { return std::string_view("[](){}").find(c) != std::string_view::npos; }, ' ');
}

const SourceFile& undressed(const SourceFile& source, bool far, Inputs& inputs) {
  const auto has = [&](char mark) { return source.text.find(mark) != std::string::npos; };
  if (std::ranges::none_of(std::string_view(":[({"), has)) return source;
  std::string text = source.text;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    undress(std::span(text).subspan(begin, end - begin), far);
    begin = end + 1;
  }
  return text == source.text ? source : inputs.literal(source.path.string(), std::move(text));
}

/// A last column without any number holds remarks.
void drop_remarks(TextTable& text) {
  const auto has_remark = [&](const TextTable::Row& row) {
    return row.end - row.begin > 1 && text.cells[row.end - 1].kind == Number::Kind::text;
  };
  if (text.rows.size() < 2 || !std::ranges::all_of(text.rows, has_remark)) return;
  for (TextTable::Row& row : text.rows) --row.end;
}

void check_rows(const TextTable& text, std::size_t length) {
  for (std::size_t r = 0; r < text.rows.size(); ++r) {
    for (const Number& cell : text.row(r)) {
      if (std::isfinite(text.number(cell).real())) continue;
      fail(text.where(cell), "'{}' is not finite, and every coordinate is; leave this point out", text.spelling(cell));
    }
    if (const auto row = text.row(r); row.size() != length) {
      fail(text.where(row[std::min(length, row.size() - 1)]), "this line has {} numbers, but the others have {}",
           row.size(), length);
    }
  }
}

/// A column of 0, 1, 2 can also be the words of a mirrored table, so among words it needs a telling name.
bool starts_with_row_numbers(const TextTable& text) {
  if (text.rows.size() < 3 || text.row(0).size() < 2) return false;
  const double first = text.row(0).front().real();
  for (std::size_t r = 0; r < text.rows.size(); ++r) {
    if (text.row(r).front().real() != first + static_cast<double>(r)) return false;
  }
  if (!std::ranges::all_of(text.cells, is_whole)) return true;
  const auto large = [&](const Number& cell) { return std::abs(cell.real()) > 256.0 * text.rows.size(); };
  if (std::ranges::any_of(text.cells, large)) return true;
  constexpr std::array<std::string_view, 7> names = {"", "i", "n", "index", "point", "position", "row"};
  return !text.names.empty() && std::ranges::count(names, lower_ascii(text.names.front())) != 0;
}

std::uint64_t word_of(const TextTable& text, const Number& cell, std::string_view what) {
  if (cell.kind == Number::Kind::integer) return cell.bits;
  const double magnitude = std::abs(cell.real());
  if (!is_whole(cell) || magnitude > 0x1p53 || (cell.last_digit > 0 && magnitude != 0)) {
    fail(text.where(cell), "'{}' is no exact {}; print it as an integer, with all its digits", text.spelling(cell),
         what);
  }
  return static_cast<std::uint64_t>(magnitude);
}

std::uint64_t far_position(const TextTable& text, const Number& cell) {
  if (cell.real() < 0 || !is_whole(cell)) {
    fail(text.where(cell), "'{}' is no position; each line of a far file starts with its point's position, from 0",
         text.spelling(cell));
  }
  return word_of(text, cell, "position");
}

}  // namespace

double normal_allowance(const convention& rules) {
  if (rules.normal == normal_method::table) return 0;
  if (rules.output == output::normal_double) return 0x1p-49;
  return rules.output == output::normal_float && rules.normal == normal_method::curand ? 0x1p-21 : 0;
}

Stream::Stream(const manifest::SobolOptions& options, Inputs& inputs) {
  if (options.expect.given()) load(*options.expect, false, options, inputs);
  near_size_ = points_.size();
  if (options.expect_far.given()) load(*options.expect_far, true, options, inputs);
  classify();
}

void Stream::load(const KeyValue& name, bool far, const manifest::SobolOptions& options, Inputs& inputs) {
  const SourceFile& source = inputs.text(name.text == "-" ? std::filesystem::path("-") : name.path(), name.where);
  File& file = files_.emplace_back(File{read::read_text(undressed(source, far, inputs), options.text_options())});
  TextTable& text = file.text;
  if (text.rows.empty()) fail(source.whole(), "this holds no points; print one point a line");
  notes_.insert(notes_.end(), text.notes.begin(), text.notes.end());
  drop_remarks(text);
  const std::size_t length = usual_width(text);
  check_rows(text, length);

  const bool numbered = !far && starts_with_row_numbers(text);
  if (numbered) notes_.emplace_back("the first column of the points is taken as row numbers");
  const std::size_t skipped = far || numbered ? 1 : 0;
  const Location start = text.where(text.row(0).front());
  if (length - skipped > limits::dimensions) {
    fail(start, "a point has {} dimensions, and the limit is 2^17 dimensions; print one point a line", length);
  }
  if (far && (length == 1 || (dimensions_ != 0 && length != dimensions_ + 1))) {
    fail(start, "this line has {} numbers, but a far line starts with its position and then has {} coordinates", length,
         dimensions_ == 0 ? "its" : std::to_string(dimensions_));
  }
  dimensions_ = length - skipped;
  int highest_digit = least_power;

  for (std::size_t r = 0; r < text.rows.size(); ++r) {
    const auto cells = text.row(r).subspan(skipped);
    points_.push_back({far ? far_position(text, text.row(r).front()) : r, &file, cells.data()});
    for (const Number& cell : cells) {
      file.last_digit = std::min<int>(file.last_digit, cell.last_digit);
      if (cell.real() == 0) continue;
      const int first = first_digit(cell.real());
      file.digits = std::max(file.digits, first - cell.last_digit + 1);
      highest_digit = std::max(highest_digit, first);
    }
  }
  // Where small numbers have more decimals than large ones, as with %g, the smallest may have dropped final zeros.
  if (file.digits >= 6 && file.last_digit < highest_digit - file.digits - 1) file.last_digit -= file.digits;
}

// Shares of the numbers decide, so that one damaged number is reported as such and does not change the kind.
void Stream::classify() {
  std::size_t whole = 0, huge = 0, outside = 0;
  for (const Point& point : points_) {
    for (const Number& cell : std::span(point.cells, dimensions_)) {
      const double value = cell.real();
      whole += is_whole(cell) ? 1 : 0;
      huge += std::abs(value) > 40 ? 1 : 0;
      outside += value < 0 || value > 1 ? 1 : 0;
      wide_words_ = wide_words_ || value < -0x1p31 || value >= 0x1p32;
    }
  }
  const std::size_t all = size() * dimensions_;
  kind_ = whole == all || huge > all / 3 ? Kind::words : outside > all / 8 ? Kind::normals : Kind::uniforms;
}

std::vector<output> Stream::likely_outputs() const {
  if (kind_ == Kind::words) return {output::raw};
  std::vector outputs = kind_ == Kind::uniforms ? std::vector{output::uniform_double, output::uniform_float}
                                                : std::vector{output::normal_double, output::normal_float};
  // The allowance for another build's float normals would let any accurate doubles pass for them.
  std::size_t floats = 0;
  for (std::size_t point = 0; point < size(); ++point) {
    floats += interval(point, 0).holds(static_cast<float>(number(point, 0))) ? 1 : 0;
  }
  if (kind_ == Kind::normals && 2 * floats < size()) return {output::normal_double};
  // Where no number was rounded, short digits are no sign of floats.
  const auto rounded = [](const Point& point) {
    return static_cast<float>(point.cells->real()) != point.cells->real();
  };
  if (digits() >= 7 && digits() <= 9 && std::ranges::any_of(points_, rounded))
    std::swap(outputs.front(), outputs.back());
  return outputs;
}

std::string Stream::names() const {
  std::string text;
  for (const File& file : files_) {
    text += fmt::format("{}'{}'", text.empty() ? "" : " and ", file.text.file->path.filename().string());
  }
  return text;
}

double Stream::File::rounding(int first_digit) const {
  return half_unit(std::max(last_digit, first_digit - digits + 1));
}

bool Stream::rounds_tie_to_odd(std::size_t point, std::size_t dimension, double value) const {
  const double printed = number(point, dimension);
  const double half = points_[point].file->rounding(first_digit(printed));
  return std::abs(std::abs(value - printed) - half) < 0x1p-50 * printed && std::llround(printed / half / 2) % 2 == 1;
}

Interval Stream::interval(std::size_t point, std::size_t dimension) const {
  const File& file = *points_[point].file;
  const Number& printed = cell(point, dimension);
  const double value = printed.real();
  const int first = first_digit(value);
  if (kind_ == Kind::words || (file.digits >= 17 && first - printed.last_digit >= 16)) return {value, value};
  const double half = file.rounding(first);
  Interval result{value - half, value + half};
  if (file.digits < 16 && half != 0) {
    // The digits were rounded once more when they were read, which must not exclude a tie.
    result = result.widened(std::numeric_limits<double>::epsilon());
  }
  // Python and others print a float with just the digits that tell it from its neighbours.
  const double narrow = static_cast<float>(value);
  if (file.digits <= 9 && std::abs(narrow - value) <= half_unit(printed.last_digit) * 1.0001) {
    result = {std::min(result.low, narrow), std::max(result.high, narrow)};
  }
  return result;
}

std::uint64_t Stream::word(std::size_t point, std::size_t dimension) const {
  const Number& printed = cell(point, dimension);
  const std::uint64_t magnitude = word_of(points_[point].file->text, printed, "word");
  if (printed.real() >= 0) return magnitude;
  return wide_words_ ? -magnitude : static_cast<std::uint32_t>(-magnitude);
}

Location Stream::where(std::size_t point, std::size_t dimension) const {
  return points_[point].file->text.where(cell(point, dimension));
}

std::string_view Stream::spelling(std::size_t point, std::size_t dimension) const {
  return points_[point].file->text.spelling(cell(point, dimension));
}

}  // namespace warptab::sobol
