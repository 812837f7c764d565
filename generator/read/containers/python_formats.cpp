#include "read/containers/python_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/file_kind.hpp"
#include "base/json_text.hpp"
#include "base/limits.hpp"
#include "base/python.hpp"
#include "read/binary/npy.hpp"
#include "read/text/lines.hpp"

namespace warptab::read {
namespace {

using nlohmann::json;

/// An array or a sheet, in the form that containers.py describes.
struct Entry {
  json facts;
  std::string_view bytes;

  std::string name() const { return facts.at("name"); }
};

SourceFile& run_script(const KeyValue& source, std::span<const KeyValue> symbols, Inputs& inputs) {
  json request = {{"names", json::array()}, {"most_bytes", limits::file_bytes}};
  for (const KeyValue& symbol : symbols) request["names"].push_back(symbol.text);
  const PythonStep step{
      .name = fmt::format("reading '{}'", source.text), .needs = "that package", .where = source.where};
  return inputs.converted(
      source.path(), run_python(step, {shipped_file("templates/containers.py"), source.path()}, json_text(request)));
}

std::vector<Entry> entries_of(const SourceFile& answer) {
  std::vector<Entry> entries;
  for (std::string_view rest = answer.text; !rest.empty();) {
    const std::size_t line_end = rest.find('\n');
    json facts = json::parse(rest.substr(0, line_end), nullptr, false);
    if (!facts.is_object() || line_end == std::string_view::npos) {
      fail(answer.whole(),
           "Python printed something else than its answer\nnote: set WARPTAB_PYTHON to a plain Python 3");
    }
    if (facts.contains("error")) fail(answer.whole(), "{}", facts["error"].get<std::string>());
    const std::string_view bytes = rest.substr(line_end + 1, facts.value("bytes", std::size_t{0}));
    rest.remove_prefix(line_end + 1 + bytes.size());
    entries.push_back({std::move(facts), bytes});
  }
  return entries;
}

/// NetCDF files mark missing values with a number of their choice or one out of bounds, and often store the others
/// as scaled integers.
void unpack(Dataset& dataset, const json& facts) {
  const auto missing = facts.value("missing", std::vector<double>());
  const double least = facts.value("least", -HUGE_VAL);
  const double most = facts.value("most", HUGE_VAL);
  const double scale = facts.value("scale_factor", 1.0);
  const double offset = facts.value("add_offset", 0.0);
  const bool scaled = scale != 1 || offset != 0;
  if (missing.empty() && !scaled) return;
  if (scaled) dataset.type.reset();
  dataset.values = {dataset.values.size(), [=, stored = dataset.values](std::size_t index) {
                      const Number number = stored[index];
                      const bool is_outside = number.real() < least || number.real() > most;
                      if (is_outside || std::ranges::count(missing, number.real()) != 0) return Number::of_real(NAN, 0);
                      return scaled ? Number::of_real(number.real() * scale + offset, 0) : number;
                    }};
}

Dataset dataset_of(const SourceFile& file, const Entry& entry) {
  Dataset dataset;
  try {
    if (entry.facts.contains("problem")) {
      fail(file.whole(), "'{}' {}", entry.name(), entry.facts["problem"].get<std::string>());
    }
    dataset = read_npy(file, entry.bytes);
    unpack(dataset, entry.facts);
  } catch (const Error& error) {
    dataset.problem = error;
  }
  dataset.name = entry.name();
  dataset.shape = entry.facts.at("shape").get<Shape>();
  dataset.dimensions = entry.facts.value("dimensions", std::vector<std::string>());
  dataset.from_matlab = entry.facts.value("matlab", false);
  return dataset;
}

/// "B7"
std::string cell_name(const SourceFile& sheet, std::uint32_t offset) {
  const std::uint32_t row = sheet.at(offset).line();
  const auto before = std::string_view(sheet.text).substr(0, offset).substr(sheet.line_starts[row - 1]);
  std::string letters;
  for (auto column = std::ranges::count(before, sheet_delimiter); column >= 0; column = column / 26 - 1) {
    letters.insert(letters.begin(), static_cast<char>('A' + column % 26));
  }
  return fmt::format("{}{}", letters, row);
}

}  // namespace

std::vector<Dataset> read_arrays_with_python(const KeyValue& source, std::span<const KeyValue> symbols,
                                             Inputs& inputs) {
  SourceFile& file = run_script(source, symbols, inputs);
  std::vector<Dataset> datasets;
  for (const Entry& entry : entries_of(file)) datasets.push_back(dataset_of(file, entry));
  locate_by_index(file, datasets);
  return datasets;
}

bool is_workbook(const std::filesystem::path& path) { return among(ending_of(path), ".xlsx .xlsm"); }

const SourceFile& read_sheet(const KeyValue& source, std::span<const KeyValue> symbols, Inputs& inputs) {
  if (symbols.size() > 1)
    fail(symbols[1].where, "symbol names one sheet of a workbook; inputs and outputs choose its columns");
  const std::vector<Entry> sheets = entries_of(run_script(source, symbols, inputs));
  std::vector<std::string> names;
  std::vector<const Entry*> fitting;
  for (const Entry& sheet : sheets) {
    names.push_back(sheet.name());
    const bool holds_table = sheets.size() == 1 || (sheet.facts.at("visible") && sheet.facts.at("numbers") > 1);
    if (symbols.empty() ? holds_table : symbols.front().text == sheet.name()) fitting.push_back(&sheet);
  }
  if (fitting.size() != 1) {
    const std::string wanted = symbols.empty() ? "with numbers" : "named '" + symbols.front().text + "'";
    fail(symbols.empty() ? source.where : symbols.front().where,
         "'{}' has {} sheets {}\nnote: choose one with the key symbol; the sheets are {}", source.text, fitting.size(),
         wanted, fmt::join(names, ", "));
  }
  SourceFile& text = inputs.literal(source.path().string(), std::string(fitting.front()->bytes));
  text.name_place = [name = fitting.front()->name()](const SourceFile& sheet, std::uint32_t offset) {
    return name + "!" + cell_name(sheet, offset);
  };
  return text;
}

}  // namespace warptab::read
