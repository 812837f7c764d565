#include "emit/literals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

namespace warptab::emit {

std::string word_literal(std::uint64_t word, int bits) {
  return bits > 32 ? fmt::format("0x{:016x}ull", word) : fmt::format("0x{:08x}u", word);
}

std::string real_literal(float value) { return real_literal(static_cast<double>(value)) + 'f'; }

std::string real_literal(double value) {
  char digits[32];
  const char* end = std::to_chars(digits, std::end(digits), std::abs(value), std::chars_format::hex).ptr;
  return fmt::format("{}0x{}", std::signbit(value) ? "-" : "", std::string_view(digits, end - digits));
}

std::string comment_text(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool forms_mark =
        (letter == '/' && (safe.ends_with('*') || safe.ends_with("??"))) || (letter == '*' && safe.ends_with('/'));
    if (forms_mark) safe += ' ';
    safe += static_cast<unsigned char>(letter) < ' ' || letter == 0x7f ? ' ' : letter;
  }
  while (safe.ends_with(' ')) safe.pop_back();
  // A backslash at the end would carry the comment on over the next line.
  if (safe.ends_with('\\')) safe += '.';
  return safe;
}

nlohmann::json literal_rows(std::span<const std::string> literals, std::size_t per_row) {
  const std::size_t width = fmt::formatted_size("{}", literals.empty() ? 0 : (literals.size() - 1) / per_row * per_row);
  nlohmann::json rows = nlohmann::json::array();
  for (std::size_t first = 0; first < literals.size(); first += per_row) {
    const auto row = literals.subspan(first, std::min(per_row, literals.size() - first));
    nlohmann::json& entry = rows.emplace_back();
    entry["first_index"] = fmt::format("{:{}}", first, width);
    entry["literals"] = fmt::to_string(fmt::join(row, ", "));
  }
  return rows;
}

std::string string_lines(std::span<const std::byte> bytes) {
  // Every byte is an octal escape, so none can join its neighbour.
  constexpr std::size_t per_line = 64;
  struct Escape {
    char letters[4];
    std::size_t size;
  };
  std::array<Escape, 256> escapes{};
  for (std::size_t byte = 0; byte < escapes.size(); ++byte) {
    escapes[byte].size = fmt::format_to_n(escapes[byte].letters, sizeof(Escape::letters), "\\{:o}", byte).size;
  }
  std::string text = "  \"";
  text.reserve(bytes.size() * 9 / 2);
  for (std::size_t first = 0; first < bytes.size(); first += per_line) {
    if (first > 0) text += "\" \\\n  \"";
    char line[per_line * sizeof(Escape::letters)];
    char* end = line;
    for (const std::byte byte : bytes.subspan(first, std::min(per_line, bytes.size() - first))) {
      const Escape& escape = escapes[std::to_integer<std::size_t>(byte)];
      std::memcpy(end, escape.letters, sizeof escape.letters);
      end += escape.size;
    }
    text.append(line, end);
  }
  text += '"';
  return text;
}

}  // namespace warptab::emit
