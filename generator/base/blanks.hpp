// The blanks of users' text, visible or not.
#pragma once

#include <cstddef>
#include <string_view>

namespace warptab {

/// Whether the byte is printable ASCII, and so no part of any blank.
inline bool is_visible(char byte) { return byte > ' ' && byte <= '~'; }

/// The length of the space, tab, no-break space or zero-width mark at `index`, or 0.
std::size_t blank_at(std::string_view text, std::size_t index);

/// Where the next blank starts, or the end of the text.
std::size_t find_blank(std::string_view text, std::size_t from);

std::string_view trim_blanks(std::string_view text);

}  // namespace warptab
