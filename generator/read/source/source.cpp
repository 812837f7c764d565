#include "read/source/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/file_kind.hpp"
#include "read/source/code/front_ends.hpp"
#include "read/source/run.hpp"

namespace warptab::read {
namespace {

struct FrontEnd {
  SourceLanguage language;
  code::Language syntax;
  void (*read)(const SourceFile&, Inputs&, const SourceOptions&, code::Program&);
  std::string_view endings;
};

constexpr std::array<FrontEnd, 4> front_ends{{
    {SourceLanguage::c, code::Language::c, code::read_c,
     ".c .h .i .cc .cp .cpp .cxx .c++ .hh .hpp .hxx .h++ .inc .inl .ipp .tpp .txx .tcc .cu .cuh .hip .cl .ispc .ino "
     ".glsl .vert .frag .geom .comp .tesc .tese .rgen .rchit .rahit .rmiss .rint .rcall .vs .fs .vsh .fsh .gsh .csh "
     ".psh .glslv .glslf .glslinc .hlsl .hlsli .fx .fxh .cg .cginc .compute .shader .usf .ush .slang .metal"},
    {SourceLanguage::fortran, code::Language::fortran, code::read_fortran,
     ".f .for .ftn .f77 .fpp .f90 .f95 .f03 .f08 .f18"},
    {SourceLanguage::matlab, code::Language::matlab, code::read_matlab, ".m"},
    {SourceLanguage::python, code::Language::python, code::read_python, ".py .pyw"},
}};

constexpr std::string_view endings_of_other_languages =
    ".adb .ads .cs .dart .go .hs .ipynb .java .jl .js .kt .lua .mjs .pas .php .pl .pyx .r .rb .rs .scala .swift .ts "
    ".vb .wgsl .zig";

/// Null for a file of data.
const FrontEnd* front_end_of(const std::filesystem::path& path, const SourceOptions& options) {
  const auto* found = std::ranges::find_if(front_ends, [&](const FrontEnd& row) {
    return options.language ? row.language == *options.language : among(ending_of(path), row.endings);
  });
  return found == front_ends.end() ? nullptr : found;
}

/// How well a symbol fits an array's name, the best first.
enum class Fit { whole_name, last_part, in_any_case, left_out, none };

/// "Table<float>::knots" gives "Table::knots".
std::string without_template_arguments(std::string_view name) {
  std::string bare;
  for (std::size_t open = 0; (open = name.find('<')) != std::string_view::npos;) {
    bare += name.substr(0, open);
    name.remove_prefix(std::min(name.find("::", open), name.size()));
  }
  return bare.append(name);
}

Fit fit_of(const Array& array, std::string_view symbol) {
  const bool drops_arguments = array.name.find('<') != std::string::npos && symbol.find('<') == std::string_view::npos;
  const std::string bare = drops_arguments ? without_template_arguments(array.name) : "";
  const std::string_view name = drops_arguments ? bare : array.name;
  if (name.size() < symbol.size()) return Fit::none;
  const std::string_view scopes = name.substr(0, name.size() - symbol.size());
  if (!scopes.empty() && scopes.back() != ':' && scopes.back() != '.') return Fit::none;
  const bool is_exact = name.ends_with(symbol);
  if (!is_exact && lower_ascii(name.substr(scopes.size())) != lower_ascii(symbol)) return Fit::none;
  if (array.file == nullptr) return Fit::left_out;
  return !is_exact ? Fit::in_any_case : scopes.empty() ? Fit::whole_name : Fit::last_part;
}

std::vector<const Array*> best_matches(std::span<const Array> arrays, std::string_view symbol) {
  if (symbol.starts_with("::")) symbol.remove_prefix(2);
  std::vector<const Array*> matches;
  Fit best = Fit::left_out;
  for (const Array& array : arrays) {
    const Fit fit = fit_of(array, symbol);
    if (fit < best) matches.clear();
    if (fit <= best) matches.push_back(&array);
    best = std::min(best, fit);
  }
  return matches;
}

std::string listing(const std::vector<const Array*>& arrays) {
  constexpr std::size_t most = 20;
  std::string notes;
  for (std::size_t i = 0; i < std::min(arrays.size(), most); ++i) {
    notes += fmt::format("\nnote: {} is at {}", describe(*arrays[i]), arrays[i]->declared.text());
  }
  return arrays.size() > most ? fmt::format("{}\nnote: and {} more", notes, arrays.size() - most) : notes;
}

}  // namespace

bool is_source_code(const KeyValue& source, const SourceOptions& options) {
  if (!options.language && among(ending_of(source.text), endings_of_other_languages)) {
    fail(source.where,
         "'{}' is in a language that warptab does not read; it reads C, C++, Fortran, MATLAB and Python\n"
         "note: have the program print the table, or copy the array into a .c file\n"
         "note: if the ending misleads, set language to c, fortran, matlab, python or text",
         source.text);
  }
  const bool is_code = front_end_of(source.path(), options) != nullptr;
  if (!is_code && options.key_for_code) {
    fail(options.key_for_code->where, "{} applies only to source code\nnote: if '{}' is source code, set language",
         options.key_for_code->text, source.text);
  }
  return is_code;
}

std::vector<Array> read_source(const SourceFile& file, Inputs& inputs, const SourceOptions& options) {
  const FrontEnd* front_end = front_end_of(file.path, options);
  if (front_end == nullptr) fail(file.whole(), "this is not C, C++, Fortran, MATLAB or Python");
  if (options.run) return run_source(file, front_end->language, inputs, options);
  code::Program program(front_end->syntax);
  front_end->read(file, inputs, options, program);
  const code::Evaluator& evaluator = program.evaluator;
  const auto was_evaluated = [&](const std::string& function) { return evaluator.library_names.contains(function); };
  if (std::ranges::none_of(evaluator.own_functions, was_evaluated)) return program.arrays(options);

  // The file defines a function such as sqrt below a table that calls it, so it is read again with that known.
  code::Program again(front_end->syntax);
  again.evaluator.own_functions = evaluator.own_functions;
  front_end->read(file, inputs, options, again);
  return again.arrays(options);
}

const Array& find_array(std::span<const Array> arrays, std::string_view symbol, Location asked) {
  const std::vector<const Array*> matches = best_matches(arrays, symbol);
  if (matches.size() > 1) {
    fail(asked, "'{}' names {} arrays: give `symbol` the whole name of one{}", symbol, matches.size(),
         listing(matches));
  }
  if (matches.empty()) {
    std::vector<const Array*> all;
    for (const Array& array : arrays) all.push_back(&array);
    fail(asked,
         "the source gives constant values to no array named '{}'{}\n"
         "note: if C, C++ or Python code computes it, set run = true; if an #if leaves its header out, set defines",
         symbol, listing(all));
  }
  if (matches[0]->problem) throw Error(*matches[0]->problem);
  return *matches[0];
}

std::string describe(const Array& array) {
  if (array.shape.empty()) return array.name;
  return fmt::format("{}[{}]{}", array.name, fmt::join(array.shape, "]["), array.ragged() ? "[...]" : "");
}

}  // namespace warptab::read
