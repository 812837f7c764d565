#include "sobol/built_in.hpp"

#include <algorithm>
#include <charconv>

namespace warptab::sobol {
namespace {

/// One line: the polynomial, and a starting value for each degree.
Recipe parse_line(const SourceFile& file, std::size_t line) {
  std::size_t offset = line < file.line_starts.size() ? file.line_starts[line] : file.text.size();
  Location last;
  const auto next = [&] {
    offset = std::min(file.text.find_first_not_of(" \t", offset), file.text.size());
    last = file.at(offset);
    std::uint64_t value = 0;
    const auto read = std::from_chars(file.text.data() + offset, file.text.data() + file.text.size(), value);
    if (read.ec != std::errc()) fail(last, "this built-in table is damaged; install warptab again");
    offset = read.ptr - file.text.data();
    return value;
  };
  Recipe recipe{.polynomial = next() | 1, .polynomial_at = last};
  const int count = degree(recipe.polynomial);
  recipe.m.reserve(count);
  recipe.m_at.reserve(count);
  for (int k = 0; k < count; ++k) {
    recipe.m.push_back(next());
    recipe.m_at.push_back(last);
  }
  return recipe;
}

}  // namespace

std::vector<Recipe> BuiltIn::recipes(std::size_t count, Inputs& inputs) const {
  const SourceFile& text = inputs.text(shipped_file(file()));
  const auto is_comment = [&](std::uint32_t start) { return text.text[start] == '#'; };
  // After the comments, the column names stand where the identity would.
  const std::size_t names_line = std::ranges::find_if_not(text.line_starts, is_comment) - text.line_starts.begin();
  std::vector<Recipe> all(std::min(count, dimensions));
  for (std::size_t d = 1; d < all.size(); ++d) all[d] = parse_line(text, names_line + d);
  return all;
}

const BuiltIn* find_built_in(std::string_view name) {
  const auto* const found = std::ranges::find(built_ins, name, &BuiltIn::name);
  return found == built_ins.end() ? nullptr : found;
}

}  // namespace warptab::sobol
