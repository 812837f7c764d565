#include "read/source/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/file_kind.hpp"
#include "read/source/code/program.hpp"

namespace warptab::read {
namespace {

struct FrontEnd {
  code::Language language;
  std::string_view endings;
  void (*read)(const SourceFile&, Inputs&, code::Program&);
};

constexpr std::array<FrontEnd, 4> front_ends{{
    {code::Language::c,
     ".c .h .i .cc .cp .cpp .cxx .c++ .hh .hpp .hxx .h++ .inc .inl .ipp .tpp .tcc .cu .cuh .hip .cl .ispc .metal .ino "
     ".glsl .comp .vert .frag .geom .rgen .hlsl .hlsli .fx .slang",
     code::read_c},
    {code::Language::fortran, ".f .for .ftn .f77 .fpp .f90 .f95 .f03 .f08 .f18", code::read_fortran},
    {code::Language::matlab, ".m", code::read_matlab},
    {code::Language::python, ".py .pyw", code::read_python},
}};

const FrontEnd* front_end_of(const std::filesystem::path& path) {
  const std::string ending = ending_of(path);
  const auto* found = std::ranges::find_if(front_ends, [&](const auto& row) { return among(ending, row.endings); });
  return found == front_ends.end() ? nullptr : found;
}

bool ends_in(std::string_view name, std::string_view symbol) {
  if (!name.ends_with(symbol) || name.size() == symbol.size()) return false;
  const char before = name[name.size() - symbol.size() - 1];
  return before == ':' || before == '.';
}

/// The arrays that fit the symbol best: by their whole names or their last parts, then in any letter case.
std::vector<const Array*> best_matches(std::span<const Array> arrays, std::string_view symbol) {
  if (symbol.starts_with("::")) symbol.remove_prefix(2);
  const std::string folded = lower_ascii(symbol);
  std::array<std::vector<const Array*>, 3> matches;
  for (const Array& array : arrays) {
    const std::string name = lower_ascii(array.name);
    if (array.name == symbol) matches[0].push_back(&array);
    if (ends_in(array.name, symbol)) matches[1].push_back(&array);
    if (name == folded || ends_in(name, folded)) matches[2].push_back(&array);
  }
  return !matches[0].empty() ? matches[0] : !matches[1].empty() ? matches[1] : matches[2];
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

bool is_source_code(const std::filesystem::path& path) { return front_end_of(path) != nullptr; }

std::vector<Array> read_source(const SourceFile& file, Inputs& inputs) {
  const FrontEnd* front_end = front_end_of(file.path);
  if (front_end == nullptr) fail(file.whole(), "the name's ending is not that of C, C++, Fortran, MATLAB or Python");
  code::Program program(front_end->language);
  front_end->read(file, inputs, program);
  return program.arrays();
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
         "the source gives constant values to no array named '{}'{}\nnote: if the code computes it, write its values "
         "out",
         symbol, listing(all));
  }
  if (matches[0]->problem) throw Error(*matches[0]->problem);
  return *matches[0];
}

void note_hand_over(const Array& array, bool has_expected_output, std::vector<std::string>& notes) {
  if (!array.handed_over || has_expected_output) return;
  notes.push_back(
      fmt::format("{}: code that warptab cannot see gets '{}' here; no evidence confirms that it leaves the "
                  "values alone, so give the old program's output as expect",
                  array.handed_over->text(), array.name));
}

std::string describe(const Array& array) {
  if (array.shape.empty()) return array.name;
  return fmt::format("{}[{}]{}", array.name, fmt::join(array.shape, "]["), array.ragged() ? "[...]" : "");
}

}  // namespace warptab::read
