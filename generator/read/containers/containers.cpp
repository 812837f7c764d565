#include "read/containers/containers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/file_kind.hpp"
#include "read/binary/npy.hpp"
#include "read/containers/json.hpp"
#include "read/containers/octave.hpp"
#include "read/containers/python_formats.hpp"

namespace warptab::read {
namespace {

/// Empty for a pipe, which can be read only once.
std::string first_bytes(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return "";
  std::string bytes(512, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

std::vector<Dataset> read_all(const KeyValue& source, std::span<const KeyValue> symbols, Inputs& inputs) {
  const std::filesystem::path path = source.path();
  const std::string ending = ending_of(path);
  if (ending == ".json") return read_json(inputs.text(path, source.where), symbols, inputs);
  if (is_octave_text(first_bytes(path))) return read_octave_text(inputs.text(path, source.where));
  if (ending != ".npy") return read_arrays_with_python(source, symbols, inputs);

  if (!symbols.empty()) fail(symbols.front().where, "symbol does not apply to a .npy file; remove it");
  SourceFile& file = inputs.binary(path, source.where);
  std::vector<Dataset> datasets = {read_npy(file, file.text)};
  locate_by_index(file, datasets);
  return datasets;
}

/// A path in HDF5 or JSON may start with a slash or not.
std::string_view without_root(std::string_view name) { return name.substr(name.starts_with('/') ? 1 : 0); }

const Dataset& find_dataset(std::span<const Dataset> datasets, const KeyValue& source, const KeyValue& symbol) {
  const auto is_named = [&](const Dataset& dataset) { return without_root(dataset.name) == without_root(symbol.text); };
  const auto matches = std::ranges::count_if(datasets, is_named);
  if (matches != 1) {
    fail(symbol.where, "'{}' has {} array named '{}'\nnote: its arrays are {}", source.text,
         matches == 0 ? "no" : "more than one", symbol.text, list_datasets(datasets));
  }
  const Dataset& dataset = *std::ranges::find_if(datasets, is_named);
  if (dataset.problem) throw Error(*dataset.problem);
  return dataset;
}

}  // namespace

bool is_container(const std::filesystem::path& path) {
  const std::string ending = ending_of(path);
  if (among(ending, ".npy .npz .json .h5 .hdf5 .hdf .he5 .nc .nc4 .cdf")) return true;
  const std::string start = first_bytes(path);
  // `save -ascii` writes plain rows of numbers, also under the ending .mat.
  if (ending == ".mat" && start.find('\0') != std::string::npos) return true;
  return start.starts_with("\x89HDF") || is_octave_text(start);
}

std::vector<Dataset> read_container(const KeyValue& source, std::span<const KeyValue> symbols, Inputs& inputs) {
  std::vector<Dataset> all = read_all(source, symbols, inputs);
  if (all.empty()) fail(source.where, "'{}' holds no array of numbers", source.text);
  if (symbols.empty()) return all;
  std::vector<Dataset> chosen;
  for (const KeyValue& symbol : symbols) chosen.push_back(find_dataset(all, source, symbol));
  return chosen;
}

std::string list_datasets(std::span<const Dataset> datasets) {
  constexpr std::size_t most = 30;
  std::vector<std::string> names;
  for (const Dataset& dataset : datasets.first(std::min(datasets.size(), most))) names.push_back(describe(dataset));
  if (datasets.size() > most) names.push_back(fmt::format("and {} more", datasets.size() - most));
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace warptab::read
