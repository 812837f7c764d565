#include "read/text/line_ranges.hpp"

#include <algorithm>

#include "read/text/numeral.hpp"

namespace warptab::read {

LineRange line_range(const KeyValue& value, const SourceFile& file) {
  const std::string_view text = trim_blanks(value.text);
  const std::size_t dash = text.find('-');
  const Number first = parse_numeral(trim_blanks(text.substr(0, dash)));
  Number last = dash == std::string_view::npos ? first : parse_numeral(trim_blanks(text.substr(dash + 1)));
  if (last.kind == Number::Kind::unset) last = Number::of_integer(std::max(first.bits, file.line_starts.size()), 0);
  if (first.kind != Number::Kind::integer || last.kind != Number::Kind::integer || first.bits == 0 ||
      last.integer() < first.integer()) {
    fail(value.where, "'{}' is no range of lines; write 7 or 13-38, counting from 1", text);
  }
  if (last.bits > file.line_starts.size()) fail(value.where, "'{}' has no line {}", file.path.string(), last.bits);
  return {static_cast<std::uint32_t>(first.bits), static_cast<std::uint32_t>(last.bits)};
}

const SourceFile& keep_lines(const SourceFile& file, std::span<const KeyValue> ranges, Inputs& inputs) {
  if (ranges.empty()) return file;
  std::string text;
  std::uint32_t next_line = 1;
  for (const KeyValue& value : ranges) {
    const LineRange range = line_range(value, file);
    if (range.first < next_line) fail(value.where, "the ranges of lines must follow one another in the file's order");
    const std::size_t begin = file.line_starts[range.first - 1];
    const std::size_t end = range.last < file.line_starts.size() ? file.line_starts[range.last] : file.text.size();
    text.append(range.first - next_line, '\n').append(file.text, begin, end - begin);
    next_line = range.last + 1;
  }
  SourceFile& kept = inputs.literal(file.path.string(), std::move(text));
  kept.name_place = file.name_place;
  return kept;
}

}  // namespace warptab::read
