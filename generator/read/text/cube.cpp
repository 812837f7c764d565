#include "read/text/cube.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/file_kind.hpp"
#include "base/limits.hpp"
#include "read/text/lines.hpp"

namespace warptab::read {
namespace {

class CubeReader {
 public:
  explicit CubeReader(const SourceFile& file) : file_(file) {}

  Cube read() {
    for (std::uint32_t line = 1; line <= file_.line_starts.size(); ++line) {
      split_cells(file_, line_of(file_, line).content, {}, cells_);
      if (cells_.empty()) continue;
      const bool keyword = cells_[0].value.kind == Number::Kind::text && cells_[0].text.size() > 1 &&
                           is_letter(cells_[0].text[0]) && is_letter(cells_[0].text[1]);
      keyword ? read_keyword() : read_row();
    }
    require_size(file_.whole());
    if (rows_ < rows_needed()) {
      fail(file_.at(file_.text.find_last_not_of(" \t\n") + 1), "the file ends after {} rows, but its size needs {}",
           rows_, rows_needed());
    }
    return std::move(cube_);
  }

 private:
  Location where(std::size_t cell) const { return file_.at(cells_[cell].value.offset); }
  std::size_t rows_needed() const {
    return cube_.curves.size + cube_.lattice.size * cube_.lattice.size * cube_.lattice.size;
  }

  void require_size(Location where) const {
    if (rows_needed() == 0) fail(where, "a .cube file needs LUT_1D_SIZE or LUT_3D_SIZE above its rows");
  }

  void require_cells(std::size_t first, std::size_t count) const {
    if (cells_.size() == first + count) return;
    fail(where(std::min(cells_.size() - 1, first + count)), "this line has {} values, but it needs {}",
         cells_.size() - first, count);
  }

  Number number(std::size_t index) const {
    const Cell& cell = cells_[index];
    // Some programs print in their user's locale. Only blanks separate here, so a comma can be nothing else.
    const Number value = cell.value.is_number() ? cell.value : parse_numeral(cell.text, {','}, cell.value.offset);
    if (!value.is_number() || !std::isfinite(value.real()))
      fail(where(index), "'{}' is not a finite number", cell.text);
    return value;
  }

  std::size_t size(int axes) const {
    require_cells(1, 1);
    const double size = number(1).real();
    if (size < 2 || size != std::floor(size)) fail(where(1), "the size must be a whole number, at least 2");
    if (3 * (axes == 1 ? size : size * size * size) > limits::entries) {
      fail(where(1), "this size exceeds the limit of {} entries", limits::entries);
    }
    return static_cast<std::size_t>(size);
  }

  std::array<double, 3> colour() const {
    require_cells(1, 3);
    return {number(1).real(), number(2).real(), number(3).real()};
  }

  void read_range(Cube::Part& part) {
    require_cells(1, 2);
    part.low.fill(number(1).real());
    part.high.fill(number(2).real());
    if (part.low[0] >= part.high[0]) fail(where(2), "the top of the range must lie above its bottom");
  }

  void read_keyword() {
    const std::string keyword = lower_ascii(cells_[0].text);
    if (keyword == "title" || keyword.starts_with("title\"")) return;
    if (rows_ > 0)
      fail(where(0), "'{}' stands among the rows; keywords come first, and comments start with #", cells_[0].text);
    if (const auto [earlier, fresh] = seen_.emplace(keyword, where(0)); !fresh) {
      fail(where(0), "{} was already given on line {}", cells_[0].text, earlier->second.line());
    }
    if (keyword == "lut_1d_size") {
      cube_.curves.size = size(1);
    } else if (keyword == "lut_3d_size") {
      cube_.lattice.size = size(3);
    } else if (keyword == "domain_min") {
      domain_.low = colour();
    } else if (keyword == "domain_max") {
      domain_.high = colour();
    } else if (keyword == "lut_1d_input_range") {
      read_range(cube_.curves);
    } else if (keyword == "lut_3d_input_range") {
      read_range(cube_.lattice);
    } else if (keyword == "lut_in_video_range" || keyword == "lut_out_video_range") {
      cube_.notes.push_back(
          fmt::format("{} says that the table is for video levels; warptab scales nothing", cells_[0].text));
    } else {
      fail(where(0),
           "'{}' is no keyword of a .cube file\nnote: those are TITLE, LUT_1D_SIZE, LUT_3D_SIZE, DOMAIN_MIN, "
           "DOMAIN_MAX, LUT_1D_INPUT_RANGE and LUT_3D_INPUT_RANGE; a comment starts with #",
           cells_[0].text);
    }
  }

  /// Adobe's domain is that of the table's input, so of the curves if there are any.
  void apply_domain() {
    const bool curves = cube_.curves.size > 0;
    const bool lattice = cube_.lattice.size > 0;
    if (const auto range = seen_.find(curves ? "lut_3d_input_range" : "lut_1d_input_range");
        range != seen_.end() && !(curves && lattice)) {
      fail(range->second, "this range belongs to a table that the file gives no size for");
    }
    const auto given = seen_.find(seen_.contains("domain_max") ? "domain_max" : "domain_min");
    if (given == seen_.end()) return;
    Cube::Part& part = curves ? cube_.curves : cube_.lattice;
    if (seen_.contains(curves ? "lut_1d_input_range" : "lut_3d_input_range") &&
        (part.low != domain_.low || part.high != domain_.high)) {
      fail(given->second, "the domain contradicts the INPUT_RANGE; remove one of them");
    }
    for (std::size_t channel = 0; channel < 3; ++channel) {
      if (domain_.low[channel] >= domain_.high[channel]) fail(given->second, "DOMAIN_MAX must lie above DOMAIN_MIN");
    }
    part.low = domain_.low;
    part.high = domain_.high;
  }

  void read_row() {
    require_size(where(0));
    if (rows_ == 0) {
      apply_domain();
      // The size may lie, but a number takes two bytes.
      cube_.lattice.values.reserve(std::min(3 * (rows_needed() - cube_.curves.size), file_.text.size() / 2));
    }
    if (rows_ == rows_needed()) fail(where(0), "the file goes on after the {} rows that its size needs", rows_);
    require_cells(0, 3);
    Cube::Part& part = rows_++ < cube_.curves.size ? cube_.curves : cube_.lattice;
    for (std::size_t channel = 0; channel < 3; ++channel) part.values.push_back(number(channel));
  }

  const SourceFile& file_;
  std::vector<Cell> cells_;
  std::map<std::string, Location> seen_;
  Cube::Part domain_;
  std::size_t rows_ = 0;
  Cube cube_;
};

}  // namespace

bool is_cube(const std::filesystem::path& path) { return ending_of(path) == ".cube"; }

Cube read_cube(const SourceFile& file) { return CubeReader(file).read(); }

}  // namespace warptab::read
