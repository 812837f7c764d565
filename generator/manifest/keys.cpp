#include "manifest/keys.hpp"

#include "base/limits.hpp"

namespace warptab::manifest {

std::span<const Key> keys() {
  using enum Type;
  // Enums elsewhere follow the order of `choices`.
  // clang-format off
  static const std::vector<Key> all = {
      {"namespace", top_level, text, "C++ namespace of the generated code; default: the manifest's file name"},
      {"warp_size", top_level, choice, "default warp size of the generated templates; default: 32",
       {"4", "8", "16", "32", "64"}},
      {.name = "constant_budget", .scope = top_level, .type = bytes,
       .help = "constant memory for all tables; default: 64 KiB", .most = 64 << 10},
      {"shared_budget", top_level, bytes, "shared memory for all tables; default: 48 KiB"},
      {"inline_limit", top_level, bytes, "most data that one table keeps in its header; default: 128 KiB"},

      {"source", any_table, text, "table file or built-in table; a list of files for a family", {}, true},
      {"symbol", any_table, text, "array to read; a list where the table is spread over several", {}, true},
      {"storage", any_table, choice, "memory that holds the table on the GPU; default: auto",
       {"constexpr", "constant", "global", "shared", "warp", "texture", "auto"}},
      {"upload", any_table, boolean, "leave the device array empty, for cudaMemcpyToSymbol; default: false"},
      {"expect", any_table, text, "output of the old program, which the table must reproduce"},
      {"expect_far", any_table, text, "more such output, each line starting with its position"},

      {"header", any_table, boolean, "whether a text file has a row of column names; default: inferred"},
      {"delimiter", any_table, text, "column separator of a text file; default: inferred"},
      {"decimal", any_table, choice, "decimal mark of a text file; default: inferred", {".", ","}},

      {"dimensions", sobol_table, whole, "number of dimensions; default: all", {}, false, 1, limits::dimensions},
      {"first_dimension", sobol_table, whole, "first dimension to take; default: 1", {}, false, 1, limits::dimensions},
      {"bits", sobol_table, whole, "width of a word; default: the table's own, or 32", {}, false, 1, 64},
      {"columns", sobol_table, whole, "direction numbers in a dimension; default: the table's own", {}, false, 1, 64},
      {"values", sobol_table, choice, "how to read the words of a matrix; default: auto",
       {"auto", "as-written", "mirrored", "m"}},
      {"identity", sobol_table, choice, "whether to prepend a missing dimension 1; default: auto",
       {"auto", "prepend", "none"}},
      {"recurrence", sobol_table, choice, "form of the recurrence, where an oversized m makes the two differ",
       {"m", "aligned"}},
      {"stored_by", sobol_table, choice, "what the rows of a stored matrix are; default: inferred",
       {"dimension", "column"}},
      {"fields", sobol_table, choice, "what each field of a record, or each array in symbol, holds; default: inferred",
       {"d", "s", "a", "p", "m"}, true},
      {"surplus", sobol_table, choice, "use of starting values beyond the degree; default: inferred",
       {"keep", "ignore"}},

      {"order", sobol_table, choice, "order of the points; default: gray", {"gray", "natural"}},
      {"first_index", sobol_table, whole, "index of the point at position 0; default: 0"},
      {"last_index", sobol_table, whole, "refuse every later index; default: the last that the columns reach"},
      {"far_indices", sobol_table, whole, "indices past last_index that sample and verify still give", {}, true},
      {"first_point", sobol_table, choice, "float: round the doubles at index 0 to float, as PyTorch does; default: exact",
       {"exact", "float"}},
      {"output", sobol_table, choice, "what a coordinate is given as; default: double",
       {"double", "float", "raw", "normal-float", "normal-double"}},
      {"mapping", sobol_table, text, "word to uniform: truncate, or an expression in x; default: truncate"},
      {"normal", sobol_table, choice, "inverse normal method; default: table", {"table", "curand", "acklam"}},
      {"scramble", sobol_table, text, "none (the default), shift, lms, owen, or an LDData file"},
      {"seed", sobol_table, whole, "seed of the scramble; default: 0"},
      {"shift", sobol_table, text, "digital shift: a word for each dimension, or an LDData file", {}, true},
      {"like", sobol_table, choice, "take the defaults of this library's unscrambled stream",
       {"curand", "scipy", "pytorch", "boost", "gsl", "quantlib", "mkl"}},

      {"layout", lut_table, choice, "how the file is arranged; default: auto",
       {"auto", "columns", "long", "matrix", "array"}},
      {"inputs", lut_table, text, "input columns, by name or counted from 1; default: the first", {}, true},
      {"outputs", lut_table, text, "output columns, by name or counted from 1; default: the other numeric ones", {},
       true},
      {"axes", lut_table, text, "line range of each axis, such as 7 or 5-6", {}, true},
      {"blocks", lut_table, text, "line range of each output's matrix, such as 13-38", {}, true},
      {"members", lut_table, whole, "first and last number to put for {} in source, making a family", {}, true},
      {"domain", lut_table, real, "lowest and highest input of each axis of a bare array or formula", {}, true},
      {"endpoint", lut_table, boolean, "whether the top of the domain is a knot; default: true"},

      {"interpolation", lut_table, choice, "how to evaluate between knots; default: linear, or index for a bare array",
       {"linear", "index", "nearest", "logx", "loglog", "natural", "notaknot", "pchip", "akima", "tetrahedral"}},
      {"outside", lut_table, choice, "what an input outside the domain gives; default: clamp",
       {"clamp", "extrapolate", "wrap", "nan"}},
      {"type", lut_table, choice, "type of the stored values; default: float, or a bare array's own",
       {"float", "double", "half", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"}},
      {"access", lut_table, choice, "how the threads of a warp read the table; default: random",
       {"random", "clustered", "uniform"}},
      {"storage_layout", lut_table, text, "layout in memory, by the name that generate prints; default: the planner's"},
      {"filter", lut_table, choice, "hardware lets a texture interpolate, with 8-bit weights; default: exact",
       {"exact", "hardware"}},

      {"formula", lut_table, text, "function to tabulate, in one to three variables"},
      {"variables", lut_table, text, "names of the formula's variables; default: x, y, z", {}, true},
      {"constants", lut_table, text, "named numbers for the formula, each as NAME = VALUE", {}, true},
      {"spacing", lut_table, choice, "knots of a fitted table; default: auto", {"uniform", "exponent", "adaptive", "auto"}},
      {"degree", lut_table, whole, "degree of a fitted table's pieces; default: chosen for speed", {}, false, 1, 11},
      {"continuous", lut_table, boolean, "make a fitted table's pieces meet, with no step at a knot; default: false"},
      {"measure", lut_table, choice, "where a fitted table's error is measured; default: dense", {"dense", "every-float"}},
      {"tolerance", lut_table, real, "largest absolute error; allows the table to be refitted"},
      {"relative_tolerance", lut_table, real, "largest relative error; allows the table to be refitted"},
  };
  // clang-format on
  return all;
}

}  // namespace warptab::manifest
