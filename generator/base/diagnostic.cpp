#include "base/diagnostic.hpp"

#include <algorithm>
#include <cstdio>

#include "base/inputs.hpp"

namespace warptab {
namespace {

bool has_line(Location where) {
  return where.file != nullptr && !where.file->line_starts.empty() && where.offset <= where.file->text.size();
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string_view line_before(Location where) {
  const std::uint32_t start = where.file->line_starts[where.line() - 1];
  return std::string_view(where.file->text).substr(start, where.offset - start);
}

/// The source line, cut to a window around the place, and a caret under it.
std::string excerpt(Location where) {
  constexpr std::size_t window = 60;
  std::string_view before = line_before(where);
  const bool cut = before.size() > window;
  if (cut) before.remove_prefix(before.size() - window);
  while (!before.empty() && continues_character(before.front())) before.remove_prefix(1);

  const std::string_view rest = std::string_view(where.file->text).substr(where.offset);
  std::size_t length = std::min({rest.substr(0, window).find('\n'), rest.size(), window});
  while (length < rest.size() && length < window + 3 && continues_character(rest[length])) ++length;

  const std::string left = fmt::format("{}{}", cut ? "..." : "", before);
  std::string shown = left + std::string(rest.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  const std::string number = fmt::format("{:5}", where.line());
  return fmt::format("\n{} | {}\n{:{}} | {:{}}^", number, shown, "", number.size(), "", count_characters(left));
}

std::string report(Location where, std::string_view message) {
  const std::size_t first_line = std::min(message.find('\n'), message.size());
  return fmt::format("{}: error: {}{}{}", where.text(), message.substr(0, first_line),
                     has_line(where) ? excerpt(where) : "", message.substr(first_line));
}

}  // namespace

std::uint32_t Location::line() const {
  if (!has_line(*this)) return 0;
  return std::ranges::upper_bound(file->line_starts, offset) - file->line_starts.begin();
}

std::uint32_t Location::column() const {
  if (!has_line(*this)) return 0;
  // A source reader makes an error for each statement that it passes over, and a whole program may be one line. So
  // past the line's first 4 KiB each byte counts as a character.
  const std::string_view before = line_before(*this);
  return before.size() - std::ranges::count_if(before.substr(0, 4096), continues_character) + 1;
}

std::string Location::text() const {
  if (file == nullptr) return "warptab";
  if (file->name_place && offset != whole_file) return file->path.string() + ":" + file->name_place(*file, offset);
  if (!has_line(*this)) return file->path.string();
  return fmt::format("{}:{}:{}", file->path.string(), line(), column());
}

Error::Error(Location where, std::string_view message) : std::runtime_error(report(where, message)) {}

void note(std::string_view message) { fmt::print(stderr, "note: {}\n", message); }

std::string byte_size(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  const bool large = bytes >= 1 << 20;
  const std::uint64_t unit = large ? 1 << 20 : 1 << 10;
  return fmt::format("{:.{}f} {}", static_cast<double>(bytes) / unit, bytes % unit == 0 ? 0 : 1, large ? "MiB" : "KiB");
}

}  // namespace warptab
