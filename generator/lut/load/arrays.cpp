// Tables in arrays of source code and in .npy files.
#include <algorithm>

#include "lut/load/layouts.hpp"
#include "read/source/source.hpp"

namespace warptab::lut {
namespace {

using read::Array;
using read::Number;
using Arrays = std::span<const Array* const>;

/// Entries that the source leaves out are zeros, and stand where the array is declared.
std::vector<Number> numbers_of(const Array& array) {
  array.require_unchanged();
  if (array.ragged()) fail(array.declared, "the rows of '{}' differ in length, so they make no table", array.name);
  if (array.values.empty()) fail(array.declared, "'{}' is empty", array.name);
  std::vector<Number> numbers = array.values;
  const std::uint32_t declared = array.declared.file == array.file ? array.declared.offset : Location::whole_file;
  for (Number& number : numbers) {
    if (number.kind == Number::Kind::unset) number = Number::of_integer(0, declared);
  }
  return numbers;
}

bool is_vector(const Array* array) { return std::ranges::count(array->shape, array->values.size()) != 0; }

/// Vectors of one length side by side, or the rows of one matrix.
read::TextTable as_rows(Arrays arrays) {
  const Array& first = *arrays.front();
  if (arrays.size() == 1 && first.shape.size() != 2) {
    fail(first.declared, "{} has no rows and columns; leave out layout, inputs and outputs", describe(first));
  }
  const std::uint32_t width = arrays.size() == 1 ? first.shape[1] : arrays.size();
  read::TextTable table;
  table.file = first.file;
  table.cells.resize(first.values.size() * arrays.size());
  if (arrays.size() > 1) table.headers.emplace_back();
  for (std::size_t column = 0; column < arrays.size(); ++column) {
    const std::vector<Number> numbers = numbers_of(*arrays[column]);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      Number& cell = table.cells[i * arrays.size() + column] = numbers[i];
      if (arrays[column]->file != first.file) cell.offset = Location::whole_file;
    }
    if (arrays.size() == 1) continue;
    const std::string_view name = arrays[column]->name;
    table.headers[0].push_back({name.substr(name.rfind(':') + 1), {}});
    table.names.emplace_back(table.headers[0].back().text);
  }
  for (std::uint32_t begin = 0; begin < table.cells.size(); begin += width) {
    table.rows.push_back({0, begin, begin + width});
  }
  return table;
}

SourceGrid grid_of_bare(Arrays arrays, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs, &options.outputs}, "bare arrays");
  std::vector<SourceGrid> grids;
  for (const Array* array : arrays) {
    if (array->shape != arrays[0]->shape) {
      fail(array->declared, "{} and {} differ in shape, so they cannot be outputs of one table", describe(*arrays[0]),
           describe(*array));
    }
    SourceGrid& grid = grids.emplace_back(bare_grid(*array->file, array->shape, numbers_of(*array), options));
    grid.type = array->type;
    if (grid.outputs.size() == 1) grid.outputs = {array->name};
  }
  return join_outputs(std::move(grids));
}

/// Vectors of knots, then arrays with a subscript for each, or flat ones.
SourceGrid grid_of_axes_and_values(Arrays arrays, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs, &options.outputs}, "arrays of knots and values");
  std::vector<SourceAxis> axes;
  std::vector<std::size_t> shape;
  std::size_t points = 1;
  while (points < arrays.back()->values.size() && axes.size() < std::min(most_axes, arrays.size() - 1) &&
         is_vector(arrays[axes.size()])) {
    const Array& knots = *arrays[axes.size()];
    axes.push_back({knots.name, numbers_of(knots), knots.file, true});
    points *= shape.emplace_back(knots.values.size());
  }
  std::vector<SourceGrid> grids;
  for (const Array* array : arrays.subspan(axes.size())) {
    const bool with_outputs = !axes.empty() && array->shape.size() == shape.size() + 1 &&
                              std::equal(shape.begin(), shape.end(), array->shape.begin());
    if (!with_outputs && array->shape != shape && !(is_vector(array) && array->values.size() == points)) {
      fail(array->declared,
           "{} does not fit the knots before it in symbol\n"
           "note: list a vector of knots for each subscript, in the subscripts' order, and then the values",
           describe(*array));
    }
    const auto outputs = with_outputs ? output_names(array->shape.back()) : std::vector{array->name};
    grids.push_back({array->file, axes, outputs, numbers_of(*array), array->type});
  }
  return join_outputs(std::move(grids));
}

}  // namespace

SourceGrid grid_of_arrays(Arrays arrays, const manifest::LutOptions& options) {
  const FileLayout layout = *options.layout;
  const bool wants_columns = options.inputs.given() || options.outputs.given();
  if (arrays.size() == 1 && !wants_columns && (layout == FileLayout::automatic || layout == FileLayout::array)) {
    return grid_of_bare(arrays, options);
  }
  if (arrays.size() > 1 && (layout == FileLayout::array || options.domain.given()))
    return grid_of_bare(arrays, options);
  const auto fits_first = [&](const Array* array) {
    return is_vector(array) && array->values.size() == arrays[0]->values.size();
  };
  if (arrays.size() > 1 && !std::ranges::all_of(arrays, fits_first)) return grid_of_axes_and_values(arrays, options);

  SourceGrid grid = grid_of_rows(as_rows(arrays), options);
  const auto holds_output = [&](const Array* array) {
    return arrays.size() == 1 || std::ranges::count(grid.outputs, array->name.substr(array->name.rfind(':') + 1)) != 0;
  };
  const auto output = std::ranges::find_if(arrays, holds_output);
  if (output != arrays.end()) grid.type = (*output)->type;
  for (const Array* array : arrays) {
    if (holds_output(array) && array->type != grid.type) grid.type.reset();
  }
  return grid;
}

}  // namespace warptab::lut
