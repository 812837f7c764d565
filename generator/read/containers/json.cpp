#include "read/containers/json.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "read/text/numeral.hpp"

namespace warptab::read {
namespace {

using nlohmann::json;
using Items = std::vector<const json*>;

json parse(const SourceFile& file) {
  const auto refuse = [&](Location where, std::string_view what) {
    fail(where, "this is not valid JSON: {}", what.substr(what.find(' ') + 1, 200));
  };
  try {
    return json::parse(file.text, nullptr, true, /*ignore_comments=*/true);
  } catch (const json::parse_error& error) {
    if (std::string_view(file.text).substr(std::min(error.byte - 1, file.text.size())).starts_with("NaN")) {
      fail(file.at(error.byte - 1), "JSON has no NaN, although Python writes it\nnote: write null for a missing value");
    }
    refuse(file.at(error.byte - 1), error.what());
  } catch (const json::exception& error) {
    refuse(file.whole(), error.what());
  }
  return {};
}

/// Kind::text if it is none.
Number number_of(const json& value) {
  if (value.is_number_unsigned()) return Number::of_integer(value.get<std::uint64_t>(), 0);
  if (value.is_number_integer()) return Number::of_integer(value.get<std::int64_t>(), 0);
  if (value.is_number_float()) return Number::of_real(value.get<double>(), 0);
  if (value.is_null()) return Number::of_real(NAN, 0);
  return {.kind = Number::Kind::text};
}

/// A key as a step of a JSON pointer.
std::string step(const std::string& key) { return (json::json_pointer() / key).to_string(); }

/// The entries of an object whose keys are all numbers, by rising key; or none.
std::multimap<double, std::pair<Number, const json*>> numbered_entries(const json& value) {
  std::multimap<double, std::pair<Number, const json*>> entries;
  if (!value.is_object()) return {};
  for (const auto& entry : value.items()) {
    const Number key = parse_numeral(entry.key());
    if (!key.is_number() || std::isnan(key.real())) return {};
    entries.emplace(key.real(), std::pair(key, &entry.value()));
  }
  return entries;
}

class ArrayFinder {
 public:
  ArrayFinder(const SourceFile& file, std::span<const KeyValue> symbols) : file_(file), symbols_(symbols) {}

  /// Adds the arrays in `value`, which has the pointer `name`.
  void search(const json& value, const std::string& name, int depth) {
    if (!value.is_structured() || value.empty()) return;
    if (depth > limits::nesting) fail(file_.whole(), "the file exceeds the nesting limit of {}", limits::nesting);
    Items items;
    std::vector<Number> keys;
    for (const auto& [key, entry] : numbered_entries(value)) {
      keys.push_back(entry.first);
      items.push_back(entry.second);
    }
    if (value.is_array()) items = items_of(value);
    if (!items.empty()) add_list(items, name);
    const bool is_array = !found_.empty() && found_.back().name == name && !found_.back().problem;
    if (!keys.empty()) found_.push_back({.name = name + "/keys", .shape = {keys.size()}, .values = keys});
    // The rows of a matrix are arrays too, but are listed only for someone who asks for one.
    const auto lies_within = [&](const KeyValue& symbol) { return symbol.text.starts_with(name + '/'); };
    if (is_array && std::ranges::none_of(symbols_, lies_within)) return;
    for (const auto& entry : value.items()) {
      if (entry.value().is_structured()) search(entry.value(), name + step(entry.key()), depth + 1);
    }
  }

  std::vector<Dataset> take() { return std::move(found_); }

 private:
  static Items items_of(const json& list) {
    Items items;
    for (const json& item : list) items.push_back(&item);
    return items;
  }

  void add_list(const Items& items, const std::string& name) {
    if (!items.front()->is_object()) return add_array(items, name);
    static const json absent;
    for (const auto& field : items.front()->items()) {
      Items column;
      for (const json* record : items)
        column.push_back(record->contains(field.key()) ? &record->at(field.key()) : &absent);
      add_array(column, name + "/*" + step(field.key()));
    }
  }

  /// Unfolds lists level by level, for as long as the first item is one.
  void add_array(Items items, const std::string& name) {
    Dataset dataset{.name = name, .shape = {items.size()}};
    while (!items.empty() && items.front()->is_array() && std::ssize(dataset.shape) <= limits::nesting) {
      const std::size_t extent = dataset.shape.emplace_back(items.front()->size());
      Items inner;
      for (const json* item : items) {
        if (item->is_array() && item->size() == extent) {
          std::ranges::copy(items_of(*item), std::back_inserter(inner));
        } else if (!dataset.problem) {
          dataset.problem.emplace(file_.whole(), fmt::format("the rows of '{}' differ in length", name));
        }
      }
      items = std::move(inner);
    }
    std::vector<Number> values;
    for (const json* item : items) values.push_back(number_of(*item));
    if (std::ranges::none_of(items, [](const json* item) { return item->is_number(); })) return;
    const auto text = std::ranges::find(values, Number::Kind::text, &Number::kind);
    if (text != values.end() && !dataset.problem) {
      dataset.problem.emplace(file_.whole(),
                              fmt::format("entry {} of '{}', counted from 0, is a JSON {} and no number",
                                          text - values.begin(), name, items[text - values.begin()]->type_name()));
    }
    if (!dataset.problem) dataset.values = std::move(values);
    found_.push_back(std::move(dataset));
  }

  const SourceFile& file_;
  std::span<const KeyValue> symbols_;
  std::vector<Dataset> found_;
};

}  // namespace

std::vector<Dataset> read_json(const SourceFile& file, std::span<const KeyValue> symbols, Inputs& inputs) {
  ArrayFinder finder(file, symbols);
  finder.search(parse(file), "", 0);
  std::vector<Dataset> datasets = finder.take();
  locate_by_index(inputs.converted(file.path, ""), datasets);
  return datasets;
}

}  // namespace warptab::read
