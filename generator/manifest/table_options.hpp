// The keys that Sobol tables and lookup tables share.
#pragma once

#include <string>
#include <warptab/detail/storage.hpp>

#include "base/limits.hpp"
#include "manifest/option.hpp"
#include "read/options.hpp"

namespace warptab {

using Storage = detail::storage;

template <>
inline constexpr auto enum_names<Storage> = std::to_array<Named<Storage>>({
    {Storage::constant_expression, "constexpr"},
    {Storage::constant, "constant"},
    {Storage::global, "global"},
    {Storage::shared, "shared"},
    {Storage::warp, "warp"},
    {Storage::texture, "texture"},
    {Storage::automatic, "auto"},
});

enum class DecimalMark : char { point = '.', comma = ',' };

template <>
inline constexpr auto enum_names<DecimalMark> = std::to_array<Named<DecimalMark>>({
    {DecimalMark::point, "."},
    {DecimalMark::comma, ","},
});

}  // namespace warptab

namespace warptab::manifest {

struct TableOptions : Options {
  /// A C++ identifier.
  std::string name;

  ListOption<KeyValue> source{*this, "source", "table file or built-in table; a list of files for a family"};
  ListOption<KeyValue> symbol{
      *this, "symbol", "array, data set, sheet or JSON pointer to read; a list where the table is spread over several"};
  Option<Storage> storage{*this, "storage", "memory that holds the table on the GPU", Storage::automatic};
  Option<bool> upload{*this, "upload", "leave the device array empty, for cudaMemcpyToSymbol", false};
  Option<KeyValue> expect{*this, "expect", "output of the old program, which the table must reproduce"};
  Option<KeyValue> expect_far{*this, "expect_far", "more such output, each line starting with its position"};

  Option<bool> header{*this, "header", "whether a text file has a row of column names; default: inferred"};
  Option<KeyValue> delimiter{*this, "delimiter", "column separator of a text file; default: inferred"};
  Option<DecimalMark> decimal{*this, "decimal", "decimal mark of a text file; default: inferred"};
  ListOption<KeyValue> lines{*this, "lines",
                             "lines of a text file that hold the table, such as 6-8 or 6-; default: all"};
  ListOption<std::uint64_t> shape{*this, "shape", "extents of a flat array, slowest first", Range{1, limits::entries}};

  Option<read::SourceLanguage> language{*this, "language", "language of the source; default: from the name's ending"};
  ListOption<KeyValue> defines{*this, "defines", "all macros of the old compiler's command line: NAME or NAME=VALUE"};
  ListOption<KeyValue> include_dirs{*this, "include_dirs", "folders with headers, searched after the file's own"};
  Option<bool> as_written{*this, "as_written", "take an array's initial values, whatever else the code does", false};
  Option<bool> run{*this, "run", "run the C, C++ or Python source, and take the array as it then stands", false};
  Option<KeyValue> setup{*this, "setup", "statement that run executes first, such as init()"};

  read::TextOptions text_options() const;
  read::SourceOptions source_options() const;

 protected:
  TableOptions(Scope scope, std::string name, Location where);
  TableOptions(const TableOptions&) = default;
  TableOptions& operator=(const TableOptions&) = default;
};

}  // namespace warptab::manifest
