// One number as data files spell it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/ascii.hpp"
#include "base/blanks.hpp"
#include "read/number.hpp"

namespace warptab::read {

struct Notation {
  char decimal = '.';
  /// Whether the other of point and comma may stand between thousands.
  bool grouped = false;
};

/// Reads all of `text`, in any locale: integers of up to 64 bits exactly, hexadecimal, nan, inf, Fortran's 1.0D+00
/// and 1.0-100, ENDF's 1.234567+5, a Unicode minus, and thousands set apart by spaces or apostrophes. Anything else
/// is Kind::text, and no text at all is Kind::unset.
Number parse_numeral(std::string_view text, Notation notation = {}, std::uint32_t offset = 0);

/// Whether text that is no number was probably meant as one, like 2.O or n/a.
bool resembles_number(std::string_view text);

/// Whether the text is a dash alone, as printed tables put for no value.
bool is_dash(std::string_view text);

enum class Exponent { none, with_letter, without_letter, no_matter };

/// How `text` spells the exponent of `number`. It is no matter for zero, and for what is no finite number.
Exponent exponent_of(const Number& number, std::string_view text);

/// An integer in full, and a real with the fewest digits that read back as the same double. NaN has no sign.
std::string to_text(const Number& number);
void append_text(std::string& text, const Number& number);

}  // namespace warptab::read
