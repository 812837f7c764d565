// Tables in arrays: those of source code and containers, and blocks of text.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "lut/load/layouts.hpp"

namespace warptab::lut {
namespace {

using read::Dataset;
using read::Number;
using read::Shape;
using read::without_ones;

/// For each subscript of a stored array, the axis that it runs along.
using AxisOrder = std::vector<std::size_t>;

/// The array's own name, or else "value", "value2" and so on.
std::vector<std::string> names_of_outputs(const Dataset& array, std::size_t outputs, std::size_t index,
                                          std::size_t arrays) {
  if (outputs > 1) return output_names(outputs);
  return {array.name.empty() ? output_names(arrays)[index] : array.name};
}

/// Works out how an array of values lies on some vectors of knots.
class Arrangement {
 public:
  Arrangement(std::span<const Dataset> knots, const Dataset& array) : knots_(knots), array_(array) {
    for (const Dataset& axis : knots) sizes_.push_back(axis.values.size());
  }

  /// The values as [first axis]...[last axis][output].
  read::Numbers arrange(const manifest::LutOptions& options, std::vector<std::string>& notes) const {
    const AxisOrder order = choose_order(options, notes);
    if (!has_shape_of(order) && !is_flat()) refuse_shape();
    Shape stored = extents(order);
    stored.push_back(outputs());
    AxisOrder inverse(order.size());
    for (std::size_t subscript = 0; subscript < order.size(); ++subscript) inverse[order[subscript]] = subscript;
    return read::permute(array_.values, stored, inverse);
  }

  std::size_t outputs() const { return array_.values.size() / read::count_entries(sizes_); }

 private:
  Shape extents(const AxisOrder& order) const {
    Shape shape;
    for (const std::size_t axis : order) shape.push_back(sizes_[axis]);
    return shape;
  }

  /// A further extent may hold outputs.
  bool has_shape_of(const AxisOrder& order) const {
    Shape shape = extents(order);
    shape.push_back(outputs());
    return without_ones(shape) == without_ones(array_.shape);
  }

  bool is_flat() const {
    return (array_.is_vector() || array_.from_lines) && array_.values.size() == read::count_entries(sizes_);
  }

  /// The order that the names of a NetCDF variable's dimensions give, if they are those of the knots.
  std::optional<AxisOrder> order_by_names() const {
    if (array_.dimensions.size() < knots_.size()) return std::nullopt;
    AxisOrder order;
    for (const std::string& dimension : std::span(array_.dimensions).first(knots_.size())) {
      const std::size_t axis = std::ranges::find(knots_, dimension, &Dataset::short_name) - knots_.begin();
      if (axis == knots_.size() || std::ranges::count(order, axis) != 0) return std::nullopt;
      order.push_back(axis);
    }
    return order;
  }

  AxisOrder choose_order(const manifest::LutOptions& options, std::vector<std::string>& notes) const {
    AxisOrder straight(sizes_.size());
    std::iota(straight.begin(), straight.end(), 0);
    AxisOrder reversed = read::reversed_order(sizes_.size());
    if (options.transposed.given()) return *options.transposed ? reversed : straight;
    if (const auto order = order_by_names()) return *order;
    if (without_ones(sizes_).size() < 2) return straight;

    const bool straight_fits = has_shape_of(straight);
    if (array_.from_matlab && (straight_fits ? sizes_[0] == sizes_[1] : is_flat())) {
      fail(array_.declared,
           "{0} comes from MATLAB, where its first subscript may run along {1} or along {2}\n"
           "note: set transposed = true if it is {3}({2}, {1}), as for interp2 and meshgrid, or false if it is "
           "{3}({1}, {2}), as for interpn and ndgrid{4}",
           describe(array_), knots_[0].name, knots_[1].name, array_.name,
           sizes_.size() > 2 ? "; for interp3, list the second vector of knots first and set false" : "");
    }
    if (straight_fits && sizes_[0] == sizes_[1]) {
      notes.push_back(fmt::format(
          "took the first subscript of the square grid to run along the first input; {}",
          sizes_.size() == 2 ? "if it comes from meshgrid, set transposed = true" : "the key transposed chooses"));
    }
    if (straight_fits || !has_shape_of(reversed)) return straight;
    if (array_.from_lines || sizes_.size() > 2) {
      fail(array_.declared,
           "these values have the shape {}, but the axes have {} knots\n"
           "note: set transposed = true if the values have the last axis first{}",
           fmt::join(array_.shape, " x "), fmt::join(sizes_, " x "),
           array_.from_lines ? ", or false if the lines are only wrapped so" : "");
    }
    notes.push_back(
        fmt::format("{} has its subscripts in the order {}, {}", describe(array_), knots_[1].name, knots_[0].name));
    return reversed;
  }

  [[noreturn]] void refuse_shape() const {
    if (array_.from_lines) {
      fail(array_.declared, "{} values start here, but axes of {} knots need {}", array_.values.size(),
           fmt::join(sizes_, " x "), read::count_entries(sizes_));
    }
    fail(array_.declared,
         "{} does not fit axes of {} knots\n"
         "note: list a vector of knots for each subscript, in the subscripts' order, and then the values",
         describe(array_), fmt::join(sizes_, " x "));
  }

  std::span<const Dataset> knots_;
  const Dataset& array_;
  Shape sizes_;
};

/// How many of the leading arrays are vectors of knots: as many as it takes to cover the last array.
std::size_t count_axes(const Datasets& arrays) {
  std::size_t axes = 0;
  std::size_t points = 1;
  while (axes < std::min(most_axes, arrays.size() - 1) && arrays[axes].is_vector() &&
         (points < arrays.back().values.size() || arrays[axes].values.size() == 1)) {
    points *= arrays[axes++].values.size();
  }
  if (axes > 0) return axes;
  fail(arrays[0].declared, "{} is no vector of knots\nnote: in symbol, list the knots of each axis and then the values",
       describe(arrays[0]));
}

/// The type of the arrays that became outputs, if they agree.
std::optional<Scalar> type_of_outputs(const SourceGrid& grid, const Datasets& arrays) {
  std::vector<std::optional<Scalar>> types;
  for (const Dataset& array : arrays) {
    if (arrays.size() == 1 || std::ranges::count(grid.outputs, array.short_name()) != 0) types.push_back(array.type);
  }
  return !types.empty() && std::ranges::count(types, types[0]) == std::ssize(types) ? types[0] : std::nullopt;
}

}  // namespace

read::TextTable as_rows(const Datasets& arrays) {
  const Dataset& first = arrays.front();
  if (arrays.size() == 1 && first.shape.size() != 2) {
    fail(first.declared, "{} has no rows and columns; leave out layout, inputs and outputs", describe(first));
  }
  read::TextTable table;
  table.file = first.file;
  table.cells.reserve(first.values.size() * arrays.size());
  for (std::size_t index = 0; index < first.values.size(); ++index) {
    for (const Dataset& array : arrays) {
      table.cells.push_back(array.values[index]);
      if (array.file != first.file) table.cells.back().offset = Location::whole_file;
    }
  }
  const std::uint32_t width = arrays.size() == 1 ? first.shape[1] : arrays.size();
  table.rows.reserve(table.cells.size() / width);
  for (std::uint32_t begin = 0; begin < table.cells.size(); begin += width)
    table.rows.push_back({0, begin, begin + width});
  if (arrays.size() == 1) return table;

  table.headers.emplace_back();
  for (const Dataset& array : arrays) {
    table.names.push_back(array.short_name());
    table.headers[0].push_back(
        {std::string_view(array.name).substr(array.name.size() - table.names.back().size()), {}});
  }
  return table;
}

void apply_shape(Datasets& arrays, const manifest::LutOptions& options) {
  if (!options.shape.given()) return;
  const Shape shape(options.shape->begin(), options.shape->end());
  const std::size_t entries = arrays.back().values.size();
  if (read::count_entries(shape) != entries) {
    fail(arrays.back().declared, "there are {} values here, but shape asks for {}", entries, fmt::join(shape, " x "));
  }
  for (Dataset& array : arrays) {
    if (array.values.size() != entries || array.shape == shape) continue;
    array = {array.name, array.declared, array.file, array.type, shape, array.values};
  }
}

SourceGrid grid_of_bare_arrays(const Datasets& arrays, const manifest::LutOptions& options) {
  std::vector<SourceGrid> grids;
  for (const Dataset& array : arrays) {
    if (without_ones(array.shape) != without_ones(arrays[0].shape)) {
      fail(array.declared, "{} and {} differ in shape, so they cannot be outputs of one table", describe(arrays[0]),
           describe(array));
    }
    SourceGrid grid = bare_grid(array, options);
    grid.outputs = names_of_outputs(array, grid.outputs.size(), grids.size(), arrays.size());
    grids.push_back(std::move(grid));
  }
  return join_outputs(std::move(grids));
}

SourceGrid grid_on_knots(std::span<const Dataset> knots, std::span<const Dataset> arrays,
                         const manifest::LutOptions& options) {
  if (knots.size() > most_axes) fail(knots[most_axes].declared, "a table has at most {} axes", most_axes);
  std::vector<SourceAxis> axes;
  for (const Dataset& axis : knots) {
    // Names in text come from comments and labels, which a file of queries would not use.
    const bool named = !axis.name.empty() && !axis.from_lines;
    axes.push_back({axis.name.empty() ? axis_name(axes.size())
                    : named           ? axis.short_name()
                                      : axis.name,
                    axis.values, axis.file, named});
  }
  std::vector<SourceGrid> grids;
  for (const Dataset& array : arrays) {
    const Arrangement arrangement(knots, array);
    SourceGrid grid{.file = array.file, .axes = axes, .type = array.type};
    grid.values = arrangement.arrange(options, grid.notes);
    grid.outputs = names_of_outputs(array, arrangement.outputs(), grids.size(), arrays.size());
    grids.push_back(std::move(grid));
  }
  return join_outputs(std::move(grids));
}

SourceGrid grid_of_arrays(const Datasets& arrays, const manifest::LutOptions& options) {
  const FileLayout layout = *options.layout;
  const bool wants_columns = options.inputs.given() || options.outputs.given();
  const bool bare = arrays.size() == 1
                        ? !wants_columns && (layout == FileLayout::automatic || layout == FileLayout::array)
                        : layout == FileLayout::array || options.domain.given();
  // Arrays of one shape are columns. That includes the matrices that meshgrid makes.
  const auto is_like_first = [&](const Dataset& array) {
    return without_ones(array.shape) == without_ones(arrays[0].shape);
  };
  if (!bare && std::ranges::all_of(arrays, is_like_first)) {
    SourceGrid grid = grid_of_rows(as_rows(arrays), options);
    grid.type = type_of_outputs(grid, arrays);
    return grid;
  }
  refuse_keys({&options.inputs, &options.outputs}, bare ? "bare arrays" : "arrays of knots and values");
  if (bare) return grid_of_bare_arrays(arrays, options);
  const std::size_t axes = count_axes(arrays);
  return grid_on_knots(std::span(arrays).first(axes), std::span(arrays).subspan(axes), options);
}

}  // namespace warptab::lut
