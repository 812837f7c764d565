// The keys of a [lut.NAME] table.
#pragma once

#include "base/lookup_names.hpp"
#include "base/scalar.hpp"
#include "manifest/table_options.hpp"

namespace warptab {

enum class FileLayout { automatic, columns, long_form, matrix, array };

template <>
inline constexpr auto enum_names<FileLayout> = std::to_array<Named<FileLayout>>({
    {FileLayout::automatic, "auto"},
    {FileLayout::columns, "columns"},
    {FileLayout::long_form, "long"},
    {FileLayout::matrix, "matrix"},
    {FileLayout::array, "array"},
});

enum class Interpolation {
  linear,
  index,
  nearest,
  logx,
  loglog,
  natural,
  notaknot,
  pchip,
  akima,
  tetrahedral,
  previous,
  periodic
};

template <>
inline constexpr auto enum_names<Interpolation> = std::to_array<Named<Interpolation>>({
    {Interpolation::linear, "linear"},
    {Interpolation::index, "index"},
    {Interpolation::nearest, "nearest"},
    {Interpolation::logx, "logx"},
    {Interpolation::loglog, "loglog"},
    {Interpolation::natural, "natural"},
    {Interpolation::notaknot, "notaknot"},
    {Interpolation::pchip, "pchip"},
    {Interpolation::akima, "akima"},
    {Interpolation::tetrahedral, "tetrahedral"},
    {Interpolation::previous, "previous"},
    {Interpolation::periodic, "periodic"},
});

using Outside = lookup::outside;

template <>
inline constexpr auto enum_names<Outside> = std::to_array<Named<Outside>>({
    {Outside::clamp, "clamp"},
    {Outside::extrapolate, "extrapolate"},
    {Outside::wrap, "wrap"},
    {Outside::nan, "nan"},
    {Outside::zero, "zero"},
    {Outside::tangent, "tangent"},
});

enum class AxisScale { linear, log };

template <>
inline constexpr auto enum_names<AxisScale> = std::to_array<Named<AxisScale>>({
    {AxisScale::linear, "linear"},
    {AxisScale::log, "log"},
});

enum class Access { random, clustered, uniform };

template <>
inline constexpr auto enum_names<Access> = std::to_array<Named<Access>>({
    {Access::random, "random"},
    {Access::clustered, "clustered"},
    {Access::uniform, "uniform"},
});

enum class Filter { exact, hardware };

template <>
inline constexpr auto enum_names<Filter> = std::to_array<Named<Filter>>({
    {Filter::exact, "exact"},
    {Filter::hardware, "hardware"},
});

enum class Spacing { uniform, exponent, adaptive, automatic };

template <>
inline constexpr auto enum_names<Spacing> = std::to_array<Named<Spacing>>({
    {Spacing::uniform, "uniform"},
    {Spacing::exponent, "exponent"},
    {Spacing::adaptive, "adaptive"},
    {Spacing::automatic, "auto"},
});

enum class Coverage { dense, every_float };

template <>
inline constexpr auto enum_names<Coverage> = std::to_array<Named<Coverage>>({
    {Coverage::dense, "dense"},
    {Coverage::every_float, "every-float"},
});

}  // namespace warptab

namespace warptab::manifest {

struct LutOptions : TableOptions {
  explicit LutOptions(std::string name = "table", Location where = {});

  Option<FileLayout> layout{*this, "layout", "how the file is arranged", FileLayout::automatic};
  ListOption<KeyValue> inputs{*this, "inputs", "input columns, by name or counted from 1; default: the first"};
  ListOption<KeyValue> outputs{*this, "outputs",
                               "output columns, by name or counted from 1; default: the other numeric ones"};
  ListOption<KeyValue> axes{*this, "axes", "line range of each axis, such as 7 or 5-6"};
  ListOption<KeyValue> blocks{*this, "blocks", "line range of each output's matrix, such as 13-38"};
  ListOption<KeyValue> axis_files{*this, "axis_files", "file of knots for each axis, where source holds only values"};
  Option<bool> transposed{
      *this, "transposed",
      "whether a grid's values have the last axis first, as for MATLAB's interp2; default: inferred"};
  ListOption<std::uint64_t> members{*this, "members", "first and last number to put for {} in source, making a family"};
  ListOption<double> domain{*this, "domain", "lowest and highest input of each axis of a bare array or formula"};
  Option<bool> endpoint{*this, "endpoint",
                        "whether the last value lies at the top of the domain, and not one step short of it", true};

  Option<Interpolation> interpolation{*this, "interpolation",
                                      "how to evaluate between knots; default: linear, or index for a bare array"};
  ListOption<Outside> outside{
      *this, "outside",
      "what an input outside the domain gives, for all axes or for each; default: clamp, or wrap if periodic"};
  ListOption<AxisScale> scale{*this, "scale",
                              "scale on which inputs are interpolated, for all axes or for each; default: linear"};
  Option<AxisScale> output_scale{*this, "output_scale", "scale on which outputs are interpolated", AxisScale::linear};
  Option<bool> holes{*this, "holes", "allow NaN in the data; the cells that touch one give NaN", false};
  Option<KeyValue> inverse{*this, "inverse",
                           "input to solve for, by name or counted from 1; the output takes its place"};
  Option<Scalar> type{*this, "type",
                      "type of the stored values; default: an array's own, or float where that holds the table"};
  Option<Access> access{*this, "access", "how the threads of a warp read the table", Access::random};
  Option<KeyValue> storage_layout{*this, "storage_layout",
                                  "layout in memory, as generate --verbose names it; default: chosen for speed"};
  Option<Filter> filter{
      *this, "filter", "hardware lets the texture unit interpolate, which rounds the weights to 8 bits", Filter::exact};

  Option<KeyValue> formula{*this, "formula", "function to tabulate, in one to three variables"};
  ListOption<KeyValue> variables{*this, "variables", "names of the formula's variables; default: x, y, z"};
  ListOption<KeyValue> constants{*this, "constants", "named numbers for the formula, each as NAME = VALUE"};
  Option<Spacing> spacing{*this, "spacing", "how the knots of a fitted table are spaced", Spacing::automatic};
  Option<std::uint64_t> degree{*this, "degree", "degree of a fitted table's pieces; default: chosen for speed",
                               Range{1, 11}};
  Option<bool> continuous{*this, "continuous", "make a fitted table's pieces meet, with no step at a knot", false};
  Option<Coverage> measure{*this, "measure", "where a fitted table's error is measured", Coverage::dense};
  Option<double> tolerance{*this, "tolerance", "largest absolute error; allows the table to be refitted"};
  Option<double> relative_tolerance{*this, "relative_tolerance",
                                    "largest relative error; allows the table to be refitted"};
  Option<KeyValue> distribution{*this, "distribution",
                                "law to draw from, such as gamma(2.5, 1); or density, cdf or weights, for your own"};
};

}  // namespace warptab::manifest
