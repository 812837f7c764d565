// Letters, digits and words of ASCII text, in any locale.
#pragma once

#include <string>
#include <string_view>

namespace warptab {

/// Bytes beyond ASCII stay as they are.
std::string lower_ascii(std::string_view text);

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_letter(char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }
inline bool is_name_letter(char letter) { return is_letter(letter) || is_digit(letter) || letter == '_'; }

/// Whether `word` is one of the blank-separated `words`.
bool among(std::string_view word, std::string_view words);

}  // namespace warptab
