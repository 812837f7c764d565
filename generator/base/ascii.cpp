#include "base/ascii.hpp"

namespace warptab {

std::string lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = is_letter(letter) ? static_cast<char>(letter | 0x20) : letter;
  return lower;
}

bool among(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (std::size_t at = 0; (at = words.find(word[0], at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at > 0 && words[at - 1] != ' ') || (end < words.size() && words[end] != ' ')) continue;
    if (words.substr(at, word.size()) == word) return true;
  }
  return false;
}

}  // namespace warptab
