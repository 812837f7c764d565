#include "sobol/recover/files.hpp"

#include <fmt/format.h>

#include "sobol/load/keys.hpp"
#include "sobol/load/ld_data.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

constexpr std::size_t comment_width = 110;
constexpr std::size_t values_per_line = 6;

std::string comments(const Recovery& recovery) {
  std::string text;
  for (std::string_view sentence : recovery.account) {
    while (!sentence.empty()) {
      const std::size_t end = sentence.size() <= comment_width ? sentence.size() : sentence.rfind(' ', comment_width);
      text += fmt::format("# {}\n", sentence.substr(0, end));
      sentence.remove_prefix(end < sentence.size() ? end + 1 : sentence.size());
    }
  }
  return text;
}

/// TOML's integers are signed, so the largest go in quotes.
std::string whole_number(std::uint64_t value) {
  return value > INT64_MAX ? fmt::format("\"{}\"", value) : std::to_string(value);
}

std::string list_key(std::string_view key, const std::vector<std::uint64_t>& values) {
  if (values.empty()) return "";
  std::string text = fmt::format("{} = [", key);
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += fmt::format("{}{},", i % values_per_line == 0 ? "\n  " : " ", whole_number(values[i]));
  }
  return text + "\n]\n";
}

}  // namespace

std::string recovered_table(const Recovery& recovery) {
  const Matrices& matrices = recovery.table.matrices;
  std::string text =
      fmt::format("# dnet\n{}{}\n{}2  # base\n{}  # dimensions\n{}  # columns\n{}  # bits\n", recovered_mark,
                  recovered_format, comments(recovery), matrices.dimensions(), matrices.columns, matrices.bits);
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) text += fmt::format("{}\n", fmt::join(matrices[d], " "));
  return text;
}

std::vector<std::string> recovered_keys(const Recovery& recovery) {
  const convention& rules = recovery.table.convention;
  std::vector keys = {fmt::format("bits = {}", rules.bits), setting("order", rules.order),
                      "first_index = " + whole_number(rules.first_index), setting("output", rules.output)};
  if (detail::is_normal(rules.output)) keys.push_back(setting("normal", rules.normal));
  if (!recovery.mapping.empty()) keys.push_back(fmt::format("mapping = {:?}", recovery.mapping));
  if (rules.float_first_point) keys.emplace_back("first_point = \"float\"");
  return keys;
}

std::string recovered_manifest(const Recovery& recovery, std::string_view name, std::string_view table_file) {
  const Table& table = recovery.table;
  return fmt::format("{}\n[sobol.{}]\nsource = \"{}\"\nvalues = \"as-written\"\n{}\nlast_index = {}\n{}{}",
                     comments(recovery), name, table_file, fmt::join(recovered_keys(recovery), "\n"),
                     whole_number(table.convention.last_index), list_key("far_indices", table.far_indices),
                     list_key("shift", table.shift));
}

}  // namespace warptab::sobol
