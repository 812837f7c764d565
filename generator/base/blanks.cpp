#include "base/blanks.hpp"

#include <algorithm>

namespace warptab {

std::size_t blank_at(std::string_view text, std::size_t index) {
  const char byte = text[index];
  // MS-DOS ends a file with Ctrl-Z.
  if (byte == ' ' || byte == '\t' || byte == '\f' || byte == '\x1a') return 1;
  if (is_visible(byte)) return 0;
  // A code page's no-break space, unless it is the tail of a UTF-8 letter.
  if (byte == '\xa0') return index == 0 || static_cast<unsigned char>(text[index - 1]) < 0x80 ? 1 : 0;
  // No-break, thin, zero-width, left-to-right, narrow and ideographic; and the byte-order mark of a joined file.
  for (const std::string_view space :
       {"\xc2\xa0", "\xe2\x80\x89", "\xe2\x80\x8b", "\xe2\x80\x8e", "\xe2\x80\xaf", "\xe3\x80\x80", "\xef\xbb\xbf"}) {
    if (text.substr(index).starts_with(space)) return space.size();
  }
  return 0;
}

std::size_t find_blank(std::string_view text, std::size_t from) {
  while (from < text.size() && (is_visible(text[from]) || blank_at(text, from) == 0)) ++from;
  return from;
}

std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && !is_visible(text.front()) && blank_at(text, 0) != 0) text.remove_prefix(blank_at(text, 0));
  if (text.empty() || is_visible(text.back())) return text;
  for (std::size_t length = 1; length <= std::min<std::size_t>(3, text.size()); ++length) {
    if (blank_at(text, text.size() - length) != length) continue;
    text.remove_suffix(length);
    length = 0;
  }
  return text;
}

}  // namespace warptab
