#include "read/containers/octave.hpp"

#include <map>

#include "base/limits.hpp"
#include "read/text/lines.hpp"

namespace warptab::read {
namespace {

struct Variable {
  std::string name;
  Location declared;
  /// From comments such as "# rows: 6".
  std::map<std::string_view, std::string_view> facts;
  std::vector<Cell> cells;
};

std::vector<Variable> split_variables(const SourceFile& file) {
  std::vector<Variable> variables;
  std::vector<Cell> cells;
  for (std::uint32_t number = 1; number <= file.line_starts.size(); ++number) {
    const Line line = line_of(file, number);
    const std::size_t colon = line.comment.find(": ");
    if (line.comment.starts_with("name: ")) {
      variables.push_back({std::string(line.comment.substr(colon + 2)), file.at(file.line_starts[number - 1])});
    }
    if (variables.empty()) continue;
    Variable& variable = variables.back();
    if (colon != std::string_view::npos) variable.facts[line.comment.substr(0, colon)] = line.comment.substr(colon + 2);
    split_cells(file, line.content, {}, cells);
    variable.cells.insert(variable.cells.end(), cells.begin(), cells.end());
  }
  return variables;
}

std::size_t extent_of(const Variable& variable, const Number& number) {
  if (number.kind != Number::Kind::integer || number.negative || number.bits > limits::entries) {
    fail(variable.declared, "the size of '{}' is damaged, or exceeds the limit of {} entries", variable.name,
         limits::entries);
  }
  return number.bits;
}

/// The fields of a struct and the elements of a cell array follow it as variables. This calls them "s.x" and so on.
void qualify_names(std::vector<Variable>& variables) {
  struct Owner {
    std::string_view name;
    double parts_left;
  };
  std::vector<Owner> owners;
  for (Variable& variable : variables) {
    while (!owners.empty() && owners.back().parts_left <= 0) owners.pop_back();
    if (std::ssize(owners) > limits::nesting)
      fail(variable.declared, "this passes the nesting limit of {} levels", limits::nesting);
    if (!owners.empty()) {
      variable.name = fmt::format("{}.{}", owners.back().name, variable.name);
      --owners.back().parts_left;
    }
    const auto fact = [&](std::string_view key) { return parse_numeral(variable.facts[key]).real(); };
    if (variable.facts["type"].ends_with("struct")) owners.push_back({variable.name, fact("length")});
    if (variable.facts["type"] == "cell") owners.push_back({variable.name, fact("rows") * fact("columns")});
  }
}

/// Octave saves 0:0.5:2 as its base, limit and increment.
void expand_range(const Variable& variable, const Numbers& numbers, Dataset& dataset) {
  if (numbers.size() != 3) fail(variable.declared, "a range needs a base, a limit and an increment");
  dataset.values = colon_range(numbers[0].real(), numbers[2].real(), numbers[1].real(), variable.declared);
  dataset.shape = {1, dataset.values.size()};
}

/// A matrix of doubles is written row by row. Any other array has a line of extents, and then goes column by column.
void fill_matrix(Variable& variable, Numbers numbers, Dataset& dataset) {
  const bool by_rows = !variable.facts.contains("ndims");
  if (by_rows) {
    for (const char* fact : {"rows", "columns"}) {
      dataset.shape.push_back(extent_of(variable, parse_numeral(variable.facts[fact])));
    }
  } else {
    const std::size_t rank = std::min(extent_of(variable, parse_numeral(variable.facts["ndims"])), numbers.size());
    for (const Number& extent : numbers.slice(0, rank)) dataset.shape.push_back(extent_of(variable, extent));
    numbers = numbers.slice(rank, numbers.size() - rank);
  }
  if (numbers.empty() || numbers.size() != count_entries(dataset.shape) ||
      std::ssize(dataset.shape) > limits::nesting) {
    fail(variable.declared, "{} is followed by {} numbers", describe(dataset), numbers.size());
  }
  dataset.values = by_rows ? numbers : from_column_major(numbers, dataset.shape);
}

Numbers numbers_of(const Variable& variable) {
  std::vector<Number> numbers;
  for (const Cell& cell : variable.cells) {
    if (!cell.value.is_number()) fail(variable.declared.file->at(cell.value.offset), "'{}' is not a number", cell.text);
    numbers.push_back(cell.value);
  }
  return numbers;
}

}  // namespace

bool is_octave_text(std::string_view start) {
  const std::size_t name = start.starts_with("# name: ") ? 0 : start.find("\n# name: ");
  if (name == std::string_view::npos || !start.starts_with('#')) return false;
  const std::string_view next = start.substr(std::min(start.find('\n', name + 1), start.size()));
  // Any file may have comments that give a name and a type.
  return next.starts_with("\n# type: ") &&
         (start.starts_with("# Created by Octave") || next.find("\n# rows: ") != std::string_view::npos);
}

std::vector<Dataset> read_octave_text(const SourceFile& file) {
  std::vector<Dataset> datasets;
  std::vector<Variable> variables = split_variables(file);
  qualify_names(variables);
  for (Variable& variable : variables) {
    const std::string_view type = variable.facts["type"];
    if (!type.ends_with("matrix") && !type.ends_with("range")) continue;
    Dataset& dataset = datasets.emplace_back(Dataset{variable.name, variable.declared, &file});
    dataset.from_matlab = true;
    try {
      for (const std::string_view special : {"sparse", "complex", "diagonal", "permutation"}) {
        if (type.find(special) == std::string_view::npos) continue;
        fail(variable.declared, "'{}' is a {}; save it as a full, real matrix", variable.name, type);
      }
      if (type.ends_with("range")) expand_range(variable, numbers_of(variable), dataset);
      if (type.ends_with("matrix")) fill_matrix(variable, numbers_of(variable), dataset);
    } catch (const Error& error) {
      dataset.problem = error;
    }
  }
  return datasets;
}

}  // namespace warptab::read
