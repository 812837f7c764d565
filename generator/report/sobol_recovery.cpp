#include "report/sobol_recovery.hpp"

#include <fmt/format.h>

#include "sobol/load/keys.hpp"
#include "sobol/load/ld_data.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

constexpr std::size_t comment_width = 110;
constexpr std::size_t values_per_line = 6;

std::string as_comments(const Sentences& account) {
  std::string text;
  for (std::string_view sentence : account) {
    while (!sentence.empty()) {
      const std::size_t end = sentence.size() <= comment_width ? sentence.size() : sentence.rfind(' ', comment_width);
      text += fmt::format("# {}\n", sentence.substr(0, end));
      sentence.remove_prefix(end < sentence.size() ? end + 1 : sentence.size());
    }
  }
  return text;
}

/// TOML's integers are signed, so the largest go in quotes.
std::string toml_integer(std::uint64_t value) {
  return value > INT64_MAX ? fmt::format("\"{}\"", value) : std::to_string(value);
}

std::string list_key(std::string_view key, const std::vector<std::uint64_t>& values) {
  if (values.empty()) return "";
  std::string text = fmt::format("{} = [", key);
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += fmt::format("{}{},", i % values_per_line == 0 ? "\n  " : " ", toml_integer(values[i]));
  }
  return text + "\n]\n";
}

std::string style_text(const Style& style) {
  const convention& rules = style.rules;
  std::string text = fmt::format("{} bits as {}", rules.bits, name_of(rules.output));
  if (detail::is_normal(rules.output)) text += fmt::format(" by {}", name_of(rules.normal));
  return style.mapping.empty() ? text : fmt::format("{} with the mapping \"{}\"", text, style.mapping);
}

std::string rule_text(const Recovery& recovery) {
  if (recovery.known_table.empty()) return "Sobol's recurrence";
  return fmt::format("dimensions {} to {} of {}", recovery.known_offset + 1,
                     recovery.known_offset + recovery.table.matrices.dimensions(), recovery.known_table);
}

std::string limit_text(const Recovery& recovery) {
  const Reach& reach = recovery.reach;
  switch (reach.limit) {
    case Limit::hidden_bits:
      return fmt::format(
          "The printed numbers hide low bits of the words, first in dimension {}. The table is one of several that "
          "give these points, and it predicts no other. The same points as raw words, or as doubles with 17 digits, "
          "would settle those bits.",
          reach.dimension + 1);
    case Limit::no_rule:
      return fmt::format("No known table or recurrence is borne out for dimension {}, of which {} columns are seen.",
                         reach.dimension + 1, reach.columns);
    case Limit::first_index:
      return "These points cannot tell a digital shift from a later start, and the two differ further on. If you know "
             "the first index, give --first-index.";
    case Limit::normal_method:
      return "These normals do not identify their method, and methods differ in the tails.";
    case Limit::rival:
      return fmt::format(
          "The points fit {} just as well, and that gives other numbers from about index 2^{}. If you know the width "
          "and the mapping, give --bits and --mapping.",
          style_text(reach.rival), reach.columns);
    case Limit::unseen_columns:
      return fmt::format(
          "No point shows the later columns. If the old table has no mutation there, --infer takes them from {}.",
          rule_text(recovery));
    case Limit::width:
      break;
  }
  return "The words have no more bits.";
}

}  // namespace

Sentences recovery_account(const Recovery& recovery, const Stream& stream) {
  const Table& table = recovery.table;
  Sentences account = {fmt::format("Recovered from the {} points of {}.", stream.size(), stream.names())};
  if (recovery.seen_columns > 0) {
    account.push_back(fmt::format("Columns 1 to {} were seen in every dimension.", recovery.seen_columns));
  }
  if (recovery.inferred) {
    account.push_back(fmt::format(
        "Columns {} to {} are inferred from {}, which every point bears out. A mutation that lies only in those "
        "columns would not show in these points.",
        recovery.seen_columns + 1, std::bit_width(table.convention.last_index), rule_text(recovery)));
  } else if (!recovery.known_table.empty()) {
    account.push_back(fmt::format("They are {}.", rule_text(recovery)));
  }
  if (stream.kind() != Stream::Kind::words && stream.digits() <= 7) {
    account.push_back(fmt::format("The numbers are confirmed to the {} digits that were printed.", stream.digits()));
  }
  if (recovery.inexact_normals) {
    account.emplace_back("Normals differ in their last bits, as those of another GPU or C library do.");
  }
  if (!recovery.follows_a_rule) {
    account.emplace_back("The order is a choice: other columns give the same stream in the other order.");
  }
  account.push_back(
      fmt::format("Positions past {} are refused{}.", table.convention.last_index - table.convention.first_index,
                  table.far_indices.empty() ? "" : ", though `sample` and `verify` still give the far points"));
  account.push_back(limit_text(recovery));
  if (!recovery.reach.wanted_positions.empty()) {
    account.push_back(fmt::format("Far points at these positions, with all their digits, would settle more: {}.",
                                  fmt::join(recovery.reach.wanted_positions, " ")));
  }
  return account;
}

std::string recovered_table(const Recovery& recovery, const Sentences& account) {
  const Matrices& matrices = recovery.table.matrices;
  std::string text =
      fmt::format("# dnet\n{}{}\n{}2  # base\n{}  # dimensions\n{}  # columns\n{}  # bits\n", recovered_mark,
                  recovered_format, as_comments(account), matrices.dimensions(), matrices.columns, matrices.bits);
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) text += fmt::format("{}\n", fmt::join(matrices[d], " "));
  return text;
}

std::vector<std::string> recovered_keys(const Recovery& recovery) {
  const convention& rules = recovery.table.convention;
  std::vector keys = {fmt::format("bits = {}", rules.bits), setting("order", rules.order),
                      "first_index = " + toml_integer(rules.first_index), setting("output", rules.output)};
  if (detail::is_normal(rules.output)) keys.push_back(setting("normal", rules.normal));
  if (!recovery.mapping.empty()) keys.push_back(fmt::format("mapping = {:?}", recovery.mapping));
  if (rules.float_first_point) keys.emplace_back("first_point = \"float\"");
  return keys;
}

std::string recovered_manifest(const Recovery& recovery, const Sentences& account, std::string_view name,
                               std::string_view table_file) {
  const Table& table = recovery.table;
  return fmt::format("{}\n[sobol.{}]\nsource = \"{}\"\nvalues = \"as-written\"\n{}\nlast_index = {}\n{}{}",
                     as_comments(account), name, table_file, fmt::join(recovered_keys(recovery), "\n"),
                     toml_integer(table.convention.last_index), list_key("far_indices", table.far_indices),
                     list_key("shift", table.shift));
}

}  // namespace warptab::sobol
