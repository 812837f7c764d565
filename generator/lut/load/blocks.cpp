// Files that hold their axes and matrices on lines of their own.
#include <fmt/format.h>

#include <algorithm>

#include "lut/load/layouts.hpp"
#include "read/text/heading.hpp"

namespace warptab::lut {
namespace {

using read::Number;
using read::TextTable;

struct LineRange {
  std::uint32_t first, last;
};

LineRange range_of(const KeyValue& value, const SourceFile& file) {
  const std::string_view text = value.text;
  const std::size_t dash = text.find('-');
  const Number first = read::parse_numeral(trim_blanks(text.substr(0, dash)));
  const Number last = read::parse_numeral(trim_blanks(text.substr(dash == std::string::npos ? 0 : dash + 1)));
  if (first.kind != Number::Kind::integer || last.kind != Number::Kind::integer || first.bits == 0 ||
      last.integer() < first.integer()) {
    fail(value.where, "'{}' is no range of lines; write 7 or 13-38, counting from 1", text);
  }
  if (last.bits > file.line_starts.size()) fail(value.where, "'{}' has no line {}", file.path.string(), last.bits);
  return {static_cast<std::uint32_t>(first.bits), static_cast<std::uint32_t>(last.bits)};
}

struct Block {
  LineRange lines;
  /// From the comment above it or the label before its one line, if there is one.
  std::string name;
  std::vector<Number> numbers;
  /// Where each line of numbers starts in `numbers`, and then where the last one ends.
  std::vector<std::size_t> starts;
};

std::string name_above(const SourceFile& file, std::uint32_t first) {
  for (std::uint32_t number = first - 1; number > 0; --number) {
    const read::Line line = read::line_of(file, number);
    if (!line.content.empty()) break;
    if (!line.comment.empty()) return std::string(line.comment.substr(0, line.comment.find_first_of(",:")));
  }
  return {};
}

Block block_of(const TextTable& table, const KeyValue& value) {
  const SourceFile& file = *table.file;
  Block block{range_of(value, file), {}, {}, {0}};
  block.name = name_above(file, block.lines.first);
  std::vector<read::Cell> cells;
  for (std::uint32_t line = block.lines.first; line <= block.lines.last; ++line) {
    read::split_cells(file, read::line_of(file, line).content, table.dialect, cells);
    const bool labelled = block.lines.first == block.lines.last && cells.size() > 1 &&
                          cells[0].value.kind == Number::Kind::text && !read::resembles_number(cells[0].text);
    if (labelled) block.name = cells[0].text;
    for (const read::Cell& cell : std::span(cells).subspan(labelled ? 1 : 0))
      block.numbers.push_back(table.number(cell.value));
    if (!cells.empty()) block.starts.push_back(block.numbers.size());
  }
  if (block.numbers.empty())
    fail(file.at(file.line_starts[block.lines.first - 1]), "line {} holds no numbers", value.text);
  return block;
}

/// A matrix's rows may be wrapped over several lines, but each row starts a line.
void check_block(const Block& block, const SourceGrid& grid) {
  std::vector<std::size_t> shape;
  double points = 1;
  for (const SourceAxis& axis : grid.axes) points *= shape.emplace_back(axis.knots.size());
  const auto where = [&](std::size_t index) { return grid.file->at(block.numbers[index].offset); };
  const std::size_t lines = block.starts.size() - 1;
  const bool transposed = shape.size() == 2 && shape[0] != shape[1] && lines == shape[1] && block.starts[1] == shape[0];
  if (transposed) {
    fail(where(0), "this block has {} rows of {}, but the axes make {} rows of {}; list the rows' axis first in axes",
         lines, shape[0], shape[0], shape[1]);
  }
  for (std::size_t line = 0; line < lines && lines * shape.back() == points; ++line) {
    const std::size_t count = block.starts[line + 1] - block.starts[line];
    if (count != shape.back()) {
      fail(where(block.starts[line]), "this row has {} values, but the last axis has {} knots", count, shape.back());
    }
  }
  if (block.numbers.size() != points) {
    fail(where(0), "lines {} to {} hold {} values, but axes of {} knots need {}", block.lines.first, block.lines.last,
         block.numbers.size(), fmt::join(shape, " x "), points);
  }
}

void note_unused(SourceGrid& grid, const TextTable& table, std::span<const LineRange> used) {
  std::vector<std::uint32_t> unused;
  for (const auto& row : table.rows) {
    const auto holds = [&](LineRange range) { return range.first <= row.line && row.line <= range.last; };
    if (std::ranges::none_of(used, holds)) unused.push_back(row.line);
  }
  if (unused.empty()) return;
  grid.notes.push_back(fmt::format("line {}{} in neither axes nor blocks", unused.front(),
                                   unused.size() == 1 ? " is" : fmt::format(" and {} more are", unused.size() - 1)));
}

}  // namespace

SourceGrid grid_of_blocks(const TextTable& table, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs, &options.outputs, &options.header}, "a file read by axes and blocks");
  if (!options.axes.given() || !options.blocks.given()) {
    fail((options.axes.given() ? options.axes : options.blocks).where(), "axes and blocks go together; give both");
  }
  if (*options.layout != FileLayout::matrix && *options.layout != FileLayout::automatic) {
    refuse_keys({&options.layout}, "a file read by axes and blocks");
  }
  if (options.axes->size() > most_axes) fail(options.axes.where(), "a table has at most {} axes", most_axes);

  SourceGrid frame{.file = table.file};
  std::vector<LineRange> used;
  for (const KeyValue& value : *options.axes) {
    Block block = block_of(table, value);
    used.push_back(block.lines);
    frame.axes.push_back(
        {block.name.empty() ? axis_name(frame.axes.size()) : block.name, std::move(block.numbers), table.file});
  }
  const std::vector<std::string> names = output_names(options.blocks->size());
  std::vector<SourceGrid> grids;
  for (const KeyValue& value : *options.blocks) {
    Block block = block_of(table, value);
    used.push_back(block.lines);
    check_block(block, frame);
    grids.push_back(
        {table.file, frame.axes, {block.name.empty() ? names[grids.size()] : block.name}, std::move(block.numbers)});
  }
  SourceGrid grid = join_outputs(std::move(grids));
  note_unused(grid, table, used);
  return grid;
}

}  // namespace warptab::lut
