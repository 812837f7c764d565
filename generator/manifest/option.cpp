#include "manifest/option.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/blanks.hpp"
#include "manifest/keys.hpp"

namespace warptab::manifest {
namespace {

/// "48 KiB" as "49152". A kilobyte of GPU memory is 1024 bytes, however it is spelled.
std::string in_bytes(const KeyValue& value) {
  const std::size_t digits = std::min(value.text.find_first_not_of("0123456789"), value.text.size());
  const std::string unit = lower_ascii(trim_blanks(std::string_view(value.text).substr(digits)));
  if (unit.empty()) return value.text;
  const int shift = unit == "kib" || unit == "kb" || unit == "k" ? 10 : unit == "mib" || unit == "mb" ? 20 : 0;
  if (shift == 0 || digits == 0 || digits > 12) {
    fail(value.where, "'{}' is not a size; write a number of bytes, or text such as \"48 KiB\"", value.text);
  }
  return std::to_string(KeyValue{value.text.substr(0, digits), value.where}.whole() << shift);
}

/// Checks a value, and puts it in its one spelling.
void normalise(const Key& key, KeyValue& value) {
  switch (key.syntax) {
    case Syntax::boolean:
      value.text = lower_ascii(value.text);
      if (value.text != "true" && value.text != "false") {
        fail(value.where, "{} is '{}', but it must be true or false", key.name, value.text);
      }
      break;
    case Syntax::bytes:
      value.text = in_bytes(value);
      [[fallthrough]];
    case Syntax::whole:
      if (value.whole() < key.range.least) fail(value.where, "{} must be at least {}", key.name, key.range.least);
      if (value.whole() > key.range.most)
        fail(value.where, "{} is {}, but its limit is {}", key.name, value.text, key.range.most);
      break;
    case Syntax::real:
      value.real();
      break;
    case Syntax::choice:
      value.text = lower_ascii(value.text);
      if (std::ranges::find(key.choices, value.text) == key.choices.end()) {
        fail(value.where, "{} is '{}', but it must be one of: {}", key.name, value.text, fmt::join(key.choices, " "));
      }
      break;
    case Syntax::text:
      if (value.text.empty()) fail(value.where, "{} is empty", key.name);
      break;
  }
}

}  // namespace

Key::Key(Options& owner, std::string_view name, std::string_view help, Syntax syntax,
         std::vector<std::string_view> choices, Range range, bool list)
    : name(name),
      help(help),
      syntax(syntax),
      choices(std::move(choices)),
      range(range),
      list(list),
      table_(owner.where()) {
  owner.key_offsets_.push_back(reinterpret_cast<const char*>(this) - reinterpret_cast<const char*>(&owner));
}

void Key::set(std::vector<KeyValue> values, Location where) {
  if (values.empty() && !may_be_empty) fail(where, "{} is an empty list", name);
  if (values.size() > 1 && !list) fail(values[1].where, "{} takes one value, not a list", name);
  for (KeyValue& value : values) normalise(*this, value);
  values_ = std::move(values);
  given_ = true;
  convert();
}

void Key::set(std::string_view flag) {
  if (!list) return set({KeyValue{std::string(flag)}});
  std::vector<KeyValue> values;
  if (flag.empty() && may_be_empty) return set(values);
  for (std::size_t begin = 0; begin <= flag.size();) {
    const std::size_t end = std::min(flag.find(',', begin), flag.size());
    values.push_back({std::string(trim_blanks(flag.substr(begin, end - begin)))});
    begin = end + 1;
  }
  set(std::move(values));
}

std::vector<const Key*> Options::keys() const {
  std::vector<const Key*> keys;
  for (const std::ptrdiff_t offset : key_offsets_) {
    keys.push_back(reinterpret_cast<const Key*>(reinterpret_cast<const char*>(this) + offset));
  }
  return keys;
}

const Key* Options::find(std::string_view name) const {
  for (const Key* key : keys()) {
    if (key->name == name) return key;
  }
  return nullptr;
}

Key& Options::key(std::string_view name, Location where) {
  const Key* key = find(name);
  if (key == nullptr) refuse_key(name, scope_, where);
  return const_cast<Key&>(*key);
}

}  // namespace warptab::manifest
