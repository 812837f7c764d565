// Numbers and users' text as C++ source.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

namespace warptab::emit {

/// "0x80000000u", or 16 digits and "ull" for more than 32 bits.
std::string word_literal(std::uint64_t word, int bits);

/// Exact hexadecimal literals of finite values, such as "0x1.8p-1f".
std::string real_literal(float value);
std::string real_literal(double value);

/// Text that is safe after "//": one line, with no "*/", no trailing backslash and no control character.
std::string comment_text(std::string_view text);

/// Literals in lines of `per_row`, as a list of {"first_index": "  8", "literals": "a, b, c"}.
nlohmann::json literal_rows(std::span<const std::string> literals, std::size_t per_row);

/// The lines of a macro that is one string literal of these bytes. Compilers read that several times as fast as a
/// list of numbers.
std::string string_lines(std::span<const std::byte> bytes);

}  // namespace warptab::emit
