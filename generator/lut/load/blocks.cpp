// Files that hold their axes and matrices on lines of their own.
#include <fmt/format.h>

#include <algorithm>

#include "lut/load/layouts.hpp"
#include "read/text/dialect.hpp"
#include "read/text/line_ranges.hpp"

namespace warptab::lut {
namespace {

std::string name_above(const SourceFile& file, std::uint32_t first) {
  for (std::uint32_t number = first - 1; number > 0; --number) {
    const read::Line line = read::line_of(file, number);
    if (!line.content.empty()) break;
    if (!line.comment.empty()) return std::string(line.comment.substr(0, line.comment.find_first_of(",:")));
  }
  return {};
}

/// Its name is the label before its one line, or else the comment above it.
read::Dataset read_block(const SourceFile& file, read::Dialect dialect, read::LineRange lines) {
  read::TextTable table{.file = &file, .dialect = dialect};
  std::string name = name_above(file, lines.first);
  for (std::uint32_t line = lines.first; line <= lines.last; ++line) {
    const read::Cells cells = read::cells_of(file, line, dialect);
    const bool labelled = lines.first == lines.last && cells.size() > 1 && cells[0].is_word();
    if (labelled) name = cells[0].text;
    const std::uint32_t begin = table.cells.size();
    for (const read::Cell& cell : std::span(cells).subspan(labelled ? 1 : 0)) table.cells.push_back(cell.value);
    if (!cells.empty()) table.rows.push_back({line, begin, static_cast<std::uint32_t>(table.cells.size())});
  }
  if (table.rows.empty()) fail(file.at(file.line_starts[lines.first - 1]), "line {} holds no numbers", lines.first);
  read::Dataset block = as_array(table);
  block.name = std::move(name);
  return block;
}

void note_unused_lines(SourceGrid& grid, read::Dialect dialect, std::span<const read::LineRange> used) {
  std::vector<std::uint32_t> unused;
  for (std::uint32_t line = 1; line <= grid.file->line_starts.size(); ++line) {
    if (std::ranges::any_of(used, [&](read::LineRange range) { return range.contains(line); })) continue;
    const read::Cells cells = read::cells_of(*grid.file, line, dialect);
    if (!cells.empty() && cells.back().is_number()) unused.push_back(line);
  }
  if (unused.empty()) return;
  grid.notes.push_back(fmt::format("line {}{} in neither axes nor blocks", unused.front(),
                                   unused.size() == 1 ? " is" : fmt::format(" and {} more are", unused.size() - 1)));
}

}  // namespace

SourceGrid grid_of_blocks(const SourceFile& file, const manifest::LutOptions& options) {
  constexpr std::string_view subject = "a file read by axes and blocks";
  refuse_keys({&options.inputs, &options.outputs, &options.header, &options.lines, &options.shape, &options.axis_files},
              subject);
  if (*options.layout != FileLayout::matrix && *options.layout != FileLayout::automatic)
    refuse_keys({&options.layout}, subject);
  if (!options.axes.given() || !options.blocks.given()) {
    fail((options.axes.given() ? options.axes : options.blocks).where(), "axes and blocks go together; give both");
  }
  const read::Dialect dialect = read::infer_dialect(file, options.text_options());
  std::vector<read::LineRange> used;
  const auto read_blocks = [&](const std::vector<KeyValue>& ranges) {
    Datasets blocks;
    for (const KeyValue& range : ranges)
      blocks.push_back(read_block(file, dialect, used.emplace_back(read::line_range(range, file))));
    return blocks;
  };
  const Datasets knots = read_blocks(*options.axes);
  SourceGrid grid = grid_on_knots(knots, read_blocks(*options.blocks), options);
  note_unused_lines(grid, dialect, used);
  return grid;
}

}  // namespace warptab::lut
