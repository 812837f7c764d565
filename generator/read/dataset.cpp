#include "read/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warptab::read {

bool Dataset::is_vector() const { return std::ranges::count(shape, values.size()) != 0; }

Dataset to_dataset(const Array& array) {
  array.require_unchanged();
  if (array.ragged()) fail(array.declared, "the rows of '{}' differ in length, so they make no table", array.name);
  if (array.values.empty()) fail(array.declared, "'{}' is empty", array.name);
  const std::uint32_t declared = array.declared.file == array.file ? array.declared.offset : Location::whole_file;
  std::vector<Number> values = array.values;
  for (Number& number : values) {
    if (number.kind == Number::Kind::unset) number = Number::of_integer(0, declared);
  }
  Dataset dataset{array.name, array.declared, array.file, array.type, array.shape, std::move(values)};
  dataset.lower_bounds = array.lower_bounds;
  dataset.from_matlab = array.is_from_matlab;
  return dataset;
}

Array to_array(const Dataset& dataset) {
  Array array{.name = dataset.name, .declared = dataset.declared, .file = dataset.file, .type = dataset.type};
  array.shape = dataset.shape;
  array.problem = dataset.problem;
  array.values = dataset.values.to_vector();
  return array;
}

std::string describe(const Dataset& dataset) {
  return dataset.shape.empty() ? dataset.name : fmt::format("{}[{}]", dataset.name, fmt::join(dataset.shape, "]["));
}

void locate_by_index(SourceFile& file, std::span<Dataset> datasets) {
  std::map<std::uint32_t, std::pair<std::string, Shape>> by_first_offset;
  std::uint32_t first = 0;
  for (Dataset& dataset : datasets) {
    dataset.file = &file;
    dataset.declared = file.whole();
    if (dataset.values.empty()) continue;
    by_first_offset[first] = {dataset.name, dataset.shape};
    dataset.values = {dataset.values.size(), [values = dataset.values, first](std::size_t index) {
                        Number number = values[index];
                        number.offset = first + index;
                        return number;
                      }};
    first += dataset.values.size();
  }
  file.name_place = [by_first_offset](const SourceFile&, std::uint32_t offset) {
    const auto& [start, array] = *std::prev(by_first_offset.upper_bound(offset));
    const auto& [name, shape] = array;
    std::string subscripts;
    std::size_t index = offset - start;
    for (auto extent = shape.rbegin(); extent != shape.rend(); index /= *extent++) {
      subscripts.insert(0, fmt::format("[{}]", index % *extent));
    }
    return name + subscripts;
  };
}

}  // namespace warptab::read
