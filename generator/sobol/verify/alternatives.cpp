#include "sobol/verify/alternatives.hpp"

#include <algorithm>

#include "sobol/convention/styles.hpp"
#include "sobol/gf2.hpp"
#include "sobol/load/keys.hpp"
#include "sobol/values.hpp"
#include "sobol/verify/compare.hpp"
#include "sobol/verify/words.hpp"

namespace warptab::sobol {
namespace {

using Keys = std::vector<std::string>;

bool matches(const Table& table, const convention& rules, const Stream& stream) {
  return !compare(table, rules, stream).difference;
}

order other(order sequence) { return sequence == order::gray ? order::natural : order::gray; }

/// The index at which the table's first dimension has the stream's first number.
std::optional<std::uint64_t> index_of_first_point(const Table& table, const convention& rules, const Stream& stream) {
  const std::optional<WordRange> words = words_behind(stream, 0, 0, rules);
  if (!words || stream.position(0) != 0) return std::nullopt;
  const std::uint64_t word = realigned(words->roundest(), rules.bits, table.matrices.bits);
  return index_of(word ^ (table.shift.empty() ? 0 : table.shift.front()), table.matrices[0], rules.order);
}

Keys changes(const convention& from, const convention& to, const std::string& mapping) {
  Keys keys;
  if (to.order != from.order) keys.push_back(setting("order", to.order));
  if (to.first_index != from.first_index) keys.push_back(fmt::format("first_index = {}", to.first_index));
  if (to.bits != from.bits) keys.push_back(fmt::format("bits = {}", to.bits));
  if (to.output != from.output) keys.push_back(setting("output", to.output));
  if (detail::is_normal(to.output) && to.normal != from.normal) keys.push_back(setting("normal", to.normal));
  if (!mapping.empty()) keys.push_back(fmt::format("mapping = \"{}\"", mapping));
  if (to.float_first_point && !from.float_first_point) keys.emplace_back("first_point = \"float\"");
  return keys;
}

/// The table's own way of making numbers comes first, and names no mapping.
std::vector<Style> styles_to_try(const convention& rules, const Stream& stream) {
  std::vector<Style> styles;
  for (const output kind : stream.likely_outputs()) {
    styles.push_back({rules, ""});
    styles.back().rules.output = kind;
  }
  styles.push_back({rules, ""});
  styles.back().rules.float_first_point = true;
  std::vector widths = {rules.bits};
  std::ranges::remove_copy(common_widths, std::back_inserter(widths), rules.bits);
  for (const int bits : widths) {
    for (const output kind : stream.likely_outputs()) {
      std::ranges::move(common_styles(kind, bits), std::back_inserter(styles));
    }
  }
  return styles;
}

}  // namespace

std::optional<Keys> matching_keys(const Table& table, const convention& rules, const Stream& stream) {
  std::optional<Keys> fewest;
  for (const Style& style : styles_to_try(rules, stream)) {
    for (const order sequence : {rules.order, other(rules.order)}) {
      convention trial = style.rules;
      trial.order = sequence;
      const std::uint64_t solved = index_of_first_point(table, trial, stream).value_or(0);
      for (const std::uint64_t first : {rules.first_index, std::uint64_t{0}, std::uint64_t{1}, solved}) {
        trial.first_index = first;
        Keys keys = changes(rules, trial, style.mapping);
        if ((!fewest || keys.size() < fewest->size()) && matches(table, trial, stream)) fewest = std::move(keys);
      }
    }
  }
  return fewest;
}

std::vector<std::string> unconfirmed(const Table& table, const convention& rules, const Stream& stream) {
  std::vector<std::string> open;
  convention trial = rules;
  trial.order = other(rules.order);
  if (!rules.shuffled && matches(table, trial, stream)) open.emplace_back("the order");
  trial = rules;
  trial.first_index ^= 1;
  if (matches(table, trial, stream)) open.emplace_back("the first index");
  if (!takes_mapping(rules)) {
    open.emplace_back("the mapping");
    return open;
  }
  for (Style& style : common_styles(rules.output, rules.bits)) {
    style.rules.order = rules.order;
    style.rules.first_index = rules.first_index;
    style.rules.float_first_point = rules.float_first_point;
    if (!takes_mapping(style.rules) || largest_gap({rules}, {style.rules}, rules.bits) == 0) continue;
    if (!matches(table, style.rules, stream)) continue;
    open.push_back(fmt::format("the mapping (\"{}\" fits as well)", style.mapping));
    break;
  }
  return open;
}

}  // namespace warptab::sobol
