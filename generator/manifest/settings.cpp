#include "manifest/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/ascii.hpp"
#include "base/blanks.hpp"

namespace warptab::manifest {
namespace {

const Key* find_key(std::string_view name) {
  const auto found = std::ranges::find(keys(), name, &Key::name);
  return found == keys().end() ? nullptr : &*found;
}

const Key& known_key(std::string_view name) {
  if (const Key* key = find_key(name)) return *key;
  throw std::logic_error(fmt::format("no key is called {}", name));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replace = diagonal + (std::tolower(static_cast<unsigned char>(letter)) != b[j] ? 1 : 0);
      diagonal = std::exchange(row[j + 1], std::min({replace, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

std::string_view scope_name(unsigned scope) {
  if (scope == top_level) return "the top of the manifest, above the first table";
  if (scope == any_table) return "a [sobol.NAME] or [lut.NAME] table";
  return scope == sobol_table ? "a [sobol.NAME] table" : "a [lut.NAME] table";
}

[[noreturn]] void refuse_key(std::string_view name, Scope scope, Location where) {
  if (const Key* key = find_key(name)) fail(where, "key '{}' belongs in {}", name, scope_name(key->scope));
  std::vector<std::string_view> names;
  if (scope == top_level) names = {"sobol", "lut"};
  for (const Key& key : keys()) {
    if ((key.scope & scope) != 0) names.push_back(key.name);
  }
  const auto nearest = std::ranges::min(names, {}, [&](std::string_view known) { return edit_distance(name, known); });
  fail(where, "unknown key '{}'; did you mean '{}'?", name, nearest);
}

/// "48 KiB" as "49152". A kilobyte of GPU memory is 1024 bytes, however it is spelled.
std::string in_bytes(const Value& value) {
  const std::size_t digits = std::min(value.text.find_first_not_of("0123456789"), value.text.size());
  const std::string unit = lower_ascii(trim_blanks(std::string_view(value.text).substr(digits)));
  if (unit.empty()) return value.text;
  const int shift = unit == "kib" || unit == "kb" || unit == "k" ? 10 : unit == "mib" || unit == "mb" ? 20 : 0;
  if (shift == 0 || digits == 0 || digits > 12) {
    fail(value.where, "'{}' is not a size; write a number of bytes, or text such as \"48 KiB\"", value.text);
  }
  return std::to_string(Value{value.text.substr(0, digits), value.where}.whole() << shift);
}

/// Checks a value, and puts it in its one spelling.
void normalise(const Key& key, Value& value) {
  switch (key.type) {
    case Type::boolean:
      value.text = lower_ascii(value.text);
      if (value.text != "true" && value.text != "false") {
        fail(value.where, "{} is '{}', but it must be true or false", key.name, value.text);
      }
      break;
    case Type::bytes:
      value.text = in_bytes(value);
      [[fallthrough]];
    case Type::whole:
      if (value.whole() < key.least) fail(value.where, "{} must be at least {}", key.name, key.least);
      if (value.whole() > key.most) fail(value.where, "{} is {}, but its limit is {}", key.name, value.text, key.most);
      break;
    case Type::real:
      value.real();
      break;
    case Type::choice:
      value.text = lower_ascii(value.text);
      if (std::ranges::find(key.choices, value.text) == key.choices.end()) {
        fail(value.where, "{} is '{}', but it must be one of: {}", key.name, value.text, fmt::join(key.choices, " "));
      }
      break;
    case Type::text:
      if (value.text.empty()) fail(value.where, "{} is empty", key.name);
      break;
  }
}

}  // namespace

std::uint64_t Value::whole() const {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  const char* end = text.data() + text.size();
  std::uint64_t value = 0;
  const auto read = std::from_chars(text.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  if (read.ec != std::errc() || read.ptr != end) fail(where, "'{}' is not a whole number from 0 to 2^64 - 1", text);
  return value;
}

double Value::real() const {
  const char* end = text.data() + text.size();
  double value = 0;
  const auto read = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (read.ec != std::errc() || read.ptr != end || !std::isfinite(value)) {
    fail(where, "'{}' is not a finite number", text);
  }
  return value;
}

Settings::Settings(Scope scope, std::string name, Location where)
    : scope_(scope), name_(std::move(name)), where_(where) {}

Settings& Settings::set(std::string_view name, std::vector<Value> values, Location where) {
  const Key* key = find_key(name);
  if (key == nullptr || (key->scope & scope_) == 0) refuse_key(name, scope_, where);
  if (values.empty()) fail(where, "{} is an empty list", name);
  if (values.size() > 1 && !key->list) fail(values[1].where, "{} takes one value, not a list", name);
  for (Value& value : values) normalise(*key, value);
  values_.insert_or_assign(std::string(name), std::move(values));
  return *this;
}

Settings& Settings::set(std::string_view name, std::string_view flag) {
  if (!known_key(name).list) return set(name, {Value{std::string(flag)}});
  std::vector<Value> values;
  for (std::size_t begin = 0; begin <= flag.size();) {
    const std::size_t end = std::min(flag.find(',', begin), flag.size());
    values.push_back({std::string(trim_blanks(flag.substr(begin, end - begin)))});
    begin = end + 1;
  }
  return set(name, std::move(values));
}

const std::vector<Value>& Settings::list(std::string_view key) const {
  static const std::vector<Value> none;
  const auto found = values_.find(known_key(key).name);
  return found == values_.end() ? none : found->second;
}

const Value* Settings::single(std::string_view key) const {
  const std::vector<Value>& values = list(key);
  if (values.size() > 1) fail(values[1].where, "{} takes one value here, not a list", key);
  return values.empty() ? nullptr : &values.front();
}

Location Settings::where(std::string_view key) const { return has(key) ? list(key).front().where : where_; }

std::optional<std::string> Settings::text(std::string_view key) const {
  return has(key) ? std::optional(single(key)->text) : std::nullopt;
}

std::optional<bool> Settings::boolean(std::string_view key) const {
  return has(key) ? std::optional(single(key)->text == "true") : std::nullopt;
}

std::optional<std::uint64_t> Settings::whole(std::string_view key) const {
  return has(key) ? std::optional(single(key)->whole()) : std::nullopt;
}

std::optional<double> Settings::real(std::string_view key) const {
  return has(key) ? std::optional(single(key)->real()) : std::nullopt;
}

std::optional<std::filesystem::path> Settings::path(std::string_view key) const {
  return has(key) ? std::optional(single(key)->path()) : std::nullopt;
}

std::size_t Settings::choice_index(std::string_view key) const {
  const auto& choices = known_key(key).choices;
  return std::ranges::find(choices, single(key)->text) - choices.begin();
}

std::string_view choice_name(std::string_view key, std::size_t index) { return known_key(key).choices.at(index); }

}  // namespace warptab::manifest
