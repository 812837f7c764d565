#include "parsers.hpp"

#include <fstream>
#include <sstream>
#include <string>

#include "base/ascii.hpp"
#include "lut/formula/formula.hpp"
#include "lut/load/samples.hpp"
#include "lut/queries.hpp"
#include "manifest/manifest.hpp"
#include "plan/lock.hpp"
#include "read/source/source.hpp"
#include "sobol/convention/mapping.hpp"
#include "sobol/load/load.hpp"
#include "sobol/randomisation_files.hpp"
#include "sobol/verify/stream.hpp"

namespace warptab::testing {
namespace {

constexpr std::string_view names =
    "formula.txt mapping.txt manifest.toml lock.toml stream.csv far.csv queries.csv dshift.txt lmscramble.txt "
    "source.cpp source.f source.f90 source.m source.py sobol.c sobol.py sobol.txt sobol.col sobol.bin sobol.npy "
    "lut.csv lut.npy lut.cube lut.json lut.c";
/// No key that names a file, or runs code, is among them.
constexpr std::string_view keys =
    "defines language as_written lines shape transposed "
    "symbol header delimiter decimal dimensions first_dimension bits columns values identity recurrence stored_by "
    "fields surplus layout inputs outputs axes blocks members domain endpoint interpolation outside type constants "
    "holes";

void parse_queries(const SourceFile& file) {
  lut::Table table{{"x", "y"}, {"z"}, lut::Samples{}};
  table.samples->axes = {{"x", {0, 1}, true}, {"y", {0, 1}, true}};
  table.form.main.axes.resize(2);
  std::vector<std::string> notes;
  lut::read_queries(file, table, lut::QueryColumns::inputs, notes);
  lut::read_queries(file, table, lut::QueryColumns::inputs_and_outputs, notes);
}

/// A reader takes one kind of table's options, and the input's keys go to that kind.
struct Keys {
  manifest::SobolOptions sobol;
  manifest::LutOptions lut;

  manifest::TableOptions& of(const std::filesystem::path& path) {
    if (among(path.stem().string(), "lut formula")) return lut;
    return sobol;
  }
};

/// Returns whether the reader is one that needs no file on disk.
bool parse_text(const std::filesystem::path& path, const std::string& text, Keys& options) {
  Inputs inputs;
  const std::string reader = path.stem().string();
  if (reader == "formula") {
    options.lut.formula.set({KeyValue{text}});
    lut::read_formula(options.lut, 2, true, inputs);
  } else if (reader == "mapping") {
    const auto bits = static_cast<int>(options.sobol.bits.value_or(32));
    for (const bool for_float : {false, true}) sobol::compile_mapping({text, {}, {}}, bits, for_float, inputs);
  } else if (reader == "source") {
    read::read_source(inputs.literal(path.string(), text), inputs, options.sobol.source_options());
  } else if (reader == "queries") {
    parse_queries(inputs.literal(path.string(), text));
  } else if (reader == "dshift") {
    sobol::read_dshift(inputs.literal(path.string(), text));
  } else if (reader == "lmscramble") {
    sobol::read_lmscramble(inputs.literal(path.string(), text));
  } else {
    return false;
  }
  return true;
}

void parse_file(const std::filesystem::path& path, Keys& options) {
  Inputs inputs;
  const std::string reader = path.stem().string();
  options.of(path)
      .key(reader == "stream" ? "expect"
           : reader == "far"  ? "expect_far"
                              : "source")
      .set({KeyValue{path.string()}});
  if (reader == "manifest") manifest::load(path, inputs);
  if (reader == "lock") plan::read_lock(path, inputs);
  if (reader == "sobol") sobol::read_matrices(options.sobol, inputs);
  if (reader == "lut") lut::load_samples(options.lut, inputs);
  if (reader == "stream" || reader == "far") sobol::Stream(options.sobol, inputs).likely_outputs();
}

}  // namespace

void parse(std::string_view input, const std::filesystem::path& folder) {
  const std::size_t end = input.find('\n');
  std::istringstream words{std::string(input.substr(0, end))};
  std::string name;
  if (end == std::string_view::npos || !(words >> name) || !among(name, names)) fail({}, "this names no reader");

  const std::filesystem::path path = folder / name;
  Keys options;
  for (std::string word; words >> word;) {
    const std::string key = word.substr(0, word.find('='));
    if (key == word || !among(key, keys)) fail({}, "this names no key");
    options.of(path).key(key).set(word.substr(key.size() + 1));
  }
  const std::string text(input.substr(end + 1));
  if (parse_text(path, text, options)) return;
  // Some file systems wait for the disk when a file is written over.
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << text;
  parse_file(path, options);
}

}  // namespace warptab::testing
