// Source code's arrays as text, so that a test sets an input beside its expected result.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "read/source/source.hpp"
#include "support/support.hpp"

namespace warptab::testing {

/// "1 2 | 3 4", with a bar between rows. A star follows an array that only loops may change, and a question mark one
/// that other code may change.
inline std::string spelled(const read::Array& array) {
  std::string text;
  const bool flat = array.shape.size() == 1 && !array.ragged();
  for (std::size_t row = 0; row < array.rows(); ++row) {
    if (row > 0 && !flat) text += "| ";
    for (const read::Number& number : array.row(row)) {
      const bool real = number.kind == read::Number::Kind::real;
      text += real ? fmt::format("{} ", number.real()) : fmt::format("{} ", number.integer());
    }
  }
  return text.substr(0, text.size() - 1) + (!array.change ? "" : array.is_only_extended ? " *" : " ?");
}

/// The values of the array `symbol` in a file with that name and text, or else the error.
inline std::string values_in(const std::filesystem::path& name, const std::string& text, const char* symbol = "t",
                             read::SourceOptions options = {}) {
  Inputs inputs;
  options.symbols = {symbol};
  try {
    const auto arrays = read::read_source(inputs.literal(name.string(), text), inputs, options);
    return spelled(read::find_array(arrays, symbol, {}));
  } catch (const Error& error) {
    return error.what();
  }
}

inline std::string repeated(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

}  // namespace warptab::testing
