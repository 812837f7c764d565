// The output of an old program, at the precision in which it was printed.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "base/sobol_names.hpp"
#include "manifest/sobol_options.hpp"
#include "read/text/text.hpp"

namespace warptab::sobol {

/// The numbers that would be printed in one way, both ends included.
struct Interval {
  double low, high;

  bool holds(double value) const { return low <= value && value <= high; }
  Interval widened(double relative) const { return {low - std::abs(low) * relative, high + std::abs(high) * relative}; }
};

/// The relative difference that another build's normals may have from warptab's: cuRAND's GPU and host code differ
/// in their last bits, and so do C libraries' logarithms.
double normal_allowance(const convention& rules);

/// Points from position 0 on, one a line, and then any far points, whose lines start with their position.
class Stream {
 public:
  enum class Kind { words, uniforms, normals };

  /// Reads the files that `expect` and `expect_far` name, at least one of which must be given.
  Stream(const manifest::SobolOptions& options, Inputs& inputs);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  std::size_t size() const { return points_.size(); }
  /// How many of the points are the consecutive ones.
  std::size_t near_size() const { return near_size_; }
  std::size_t dimensions() const { return dimensions_; }
  Kind kind() const { return kind_; }
  /// The outputs that its numbers look like, the likeliest first.
  std::vector<output> likely_outputs() const;
  /// The most significant digits that any number of the first file has.
  int digits() const { return files_.front().digits; }
  /// "'a.csv'" or "'a.csv' and 'a.far.csv'".
  std::string names() const;
  const std::vector<std::string>& notes() const { return notes_; }

  std::uint64_t position(std::size_t point) const { return points_[point].position; }
  double number(std::size_t point, std::size_t dimension) const { return cell(point, dimension).real(); }
  Interval interval(std::size_t point, std::size_t dimension) const;
  /// Whether `value` lies halfway between two printed numbers, and the stream has the one that C would not print.
  bool rounds_tie_to_odd(std::size_t point, std::size_t dimension, double value) const;
  /// A loop down one dimension would otherwise wait for memory at every point.
  void prefetch(std::size_t point, std::size_t dimension) const {
    if (point < size()) __builtin_prefetch(&cell(point, dimension));
  }
  /// For Kind::words. A negative number is taken as a word that was printed as signed.
  std::uint64_t word(std::size_t point, std::size_t dimension) const;
  Location where(std::size_t point, std::size_t dimension) const;
  std::string_view spelling(std::size_t point, std::size_t dimension) const;

 private:
  /// One format prints a whole file, so "0.5" is as precise as the longest number beside it.
  struct File {
    read::TextTable text;
    int digits = 1;
    int last_digit = 0;

    /// Half a unit of the last digit that the format prints of a number with this first digit.
    double rounding(int first_digit) const;
  };
  struct Point {
    std::uint64_t position;
    const File* file;
    const read::Number* cells;
  };

  const read::Number& cell(std::size_t point, std::size_t dimension) const { return points_[point].cells[dimension]; }
  void load(const KeyValue& name, bool far, const manifest::SobolOptions& options, Inputs& inputs);
  void classify();

  std::deque<File> files_;
  std::vector<Point> points_;
  std::size_t near_size_ = 0;
  std::size_t dimensions_ = 0;
  Kind kind_ = Kind::uniforms;
  bool wide_words_ = false;
  std::vector<std::string> notes_;
};

}  // namespace warptab::sobol
