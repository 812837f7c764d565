#include "sobol/built_in.hpp"

#include <algorithm>
#include <charconv>

namespace warptab::sobol {
namespace {

/// One "d s a m_1 ... m_s" line.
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
  next();
  const int degree = static_cast<int>(std::min<std::uint64_t>(next(), highest_degree));
  Recipe recipe{.polynomial = from_inner(degree, next()), .polynomial_at = last};
  recipe.m.reserve(degree);
  recipe.m_at.reserve(degree);
  for (int k = 0; k < degree; ++k) {
    recipe.m.push_back(next());
    recipe.m_at.push_back(last);
  }
  return recipe;
}

}  // namespace

std::vector<Recipe> BuiltIn::recipes(std::size_t count, Inputs& inputs) const {
  const SourceFile& text = inputs.text(shipped_file(file));
  // The header line stands where the identity would.
  std::vector<Recipe> all(std::min(count, dimensions));
  for (std::size_t d = 1; d < all.size(); ++d) all[d] = parse_line(text, d);
  return all;
}

const BuiltIn* find_built_in(std::string_view name) {
  const auto* const found = std::ranges::find(built_ins, name, &BuiltIn::name);
  return found == built_ins.end() ? nullptr : found;
}

}  // namespace warptab::sobol
