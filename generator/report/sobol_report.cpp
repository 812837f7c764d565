#include "report/sobol_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "base/counted.hpp"
#include "base/json_text.hpp"
#include "report/sobol_pictures.hpp"

namespace warptab::sobol {
namespace {

using nlohmann::json;

/// Up to so many findings of a kind are shown one by one. Of more, the first few are.
constexpr std::size_t most_shown = 40;
constexpr std::size_t shown_of_many = 5;

template <class T>
json or_null(const std::optional<T>& value) {
  return value ? json(*value) : json();
}

std::size_t number(const Audit& audit, std::size_t dimension) { return audit.reading.skipped + dimension + 1; }

std::optional<std::uint64_t> first_index(std::optional<int> column) {
  return column ? std::optional(std::uint64_t{1} << *column) : std::nullopt;
}

std::string points(int m) { return m <= 12 ? std::to_string(1 << m) : fmt::format("2^{}", m); }

std::string shape(const Audit& audit) {
  const Matrices& matrices = audit.reading.matrices;
  const std::string_view kind = !audit.is_sobol   ? "a digital net"
                                : audit.scrambled ? "a linearly scrambled Sobol table"
                                                  : "a Sobol table";
  return fmt::format("{} of {}, {} and {} bits{}", kind, counted(matrices.dimensions(), "dimension"),
                     counted(matrices.columns, "column"), matrices.bits,
                     audit.is_sobol ? "" : ", with no sign of Sobol's recurrence");
}

std::string verdict(const Audit& audit) {
  const std::string findings =
      audit.findings.empty() ? "No findings." : counted(audit.findings.size(), "finding") + '.';
  if (audit.compared) {
    return audit.differs() ? fmt::format("It differs from {}. {}", audit.reference->name, findings)
                           : fmt::format("It and {} are one and the same table.", audit.reference->name);
  }
  if (!audit.reference) return "It is no known table. " + findings;
  if (!audit.matches) return fmt::format("The nearest known table is {}. {}", audit.reference->name, findings);
  return fmt::format("It matches {}, dimensions {} to {}. {}", audit.reference->name, audit.reference->offset + 1,
                     audit.reference->offset + audit.reading.matrices.dimensions(), findings);
}

std::vector<std::string> remarks(const Audit& audit) {
  std::vector<std::string> all = audit.shape_differences;
  if (audit.nearest == "joe-kuo-2008") {
    all.emplace_back("Joe and Kuo withdrew the edition of 2008 in 2010. It equals joe-kuo only up to dimension 211.");
  }
  const auto [holds_to, fails_next] = audit.property_a;
  if (holds_to == 0) {
    all.emplace_back("Property A fails at dimension 1.");
  } else {
    const bool untested = !fails_next && holds_to < audit.reading.matrices.dimensions();
    all.push_back(fmt::format("Property A holds up to dimension {}{}.", holds_to,
                              fails_next ? fmt::format(", and first fails at {}", holds_to + 1)
                              : untested ? ", and is not tested beyond"
                                         : ""));
  }
  return all;
}

std::string harm_text(const Audit& audit, const Harm& harm) {
  const int full = std::min(audit.reading.matrices.bits, audit.reading.matrices.columns);
  std::vector<std::string> parts = {harm.rank < full ? fmt::format("rank {} of {}, so values repeat", harm.rank, full)
                                                     : "full rank"};
  if (const std::optional<int> m = harm.unstratified_m) {
    parts.push_back(
        fmt::format("the first {0} points fall in only {1} of {0} equal intervals", points(*m), points(*m - 1)));
  } else {
    parts.emplace_back("still stratified");
  }
  if (const std::optional<Projection>& pair = harm.projection) {
    std::string text =
        fmt::format("t = {} with dimension {} at {} points", pair->t, number(audit, pair->first), points(pair->m));
    if (pair->sound_t == pair->t) text += ", unchanged";
    if (pair->sound_t.value_or(pair->t) != pair->t) {
      text += fmt::format(", where {} has {}", audit.reference->name, *pair->sound_t);
    }
    parts.push_back(text);
  }
  if (harm.breaks_property_a) parts.push_back(fmt::format("Property A fails at {}", audit.property_a.holds_to + 1));
  return fmt::to_string(fmt::join(parts, "; "));
}

json harm_json(const Audit& audit, const Harm& harm) {
  json projection;
  if (const std::optional<Projection>& pair = harm.projection) {
    projection = {{"with_dimension", number(audit, pair->first)},
                  {"m", pair->m},
                  {"t", pair->t},
                  {"reference_t", or_null(pair->sound_t)}};
  }
  return {{"rank", harm.rank},
          {"unstratified_m", or_null(harm.unstratified_m)},
          {"projection", projection},
          {"breaks_property_a", harm.breaks_property_a}};
}

/// "file:line". The column would cost a pass over the line, which may be the whole file.
std::string place(Location where, const std::string& source) {
  if (where.file == nullptr) return source;
  return where.line() == 0 ? where.file->path.string() : fmt::format("{}:{}", where.file->path.string(), where.line());
}

/// Findings that say the same of several dimensions, by their places in the audit.
using Repeats = std::vector<std::size_t>;

/// The findings of one kind, starting with those that change the earliest point.
struct Group {
  std::string_view kind;
  std::vector<Repeats> entries;
  std::size_t findings = 0;

  std::span<const Repeats> shown() const {
    return std::span(entries).first(entries.size() > most_shown ? shown_of_many : entries.size());
  }
  std::optional<int> first_column(const Audit& audit) const { return audit.findings[entries[0][0]].column; }
};

/// The group that changes the earliest point comes first.
std::vector<Group> groups(const Audit& audit) {
  std::vector<std::size_t> by_first_point(audit.findings.size());
  std::iota(by_first_point.begin(), by_first_point.end(), 0);
  std::ranges::stable_sort(by_first_point, {}, [&](std::size_t i) { return audit.findings[i].column.value_or(64); });
  std::vector<Group> all;
  std::map<std::tuple<std::string_view, std::string_view, std::optional<int>>, std::size_t> entry_of;
  for (const std::size_t i : by_first_point) {
    const Finding& finding = audit.findings[i];
    const auto known = std::ranges::find(all, finding.kind, &Group::kind);
    Group& group = known == all.end() ? all.emplace_back(Group{finding.kind}) : *known;
    const auto [entry, is_new] =
        entry_of.try_emplace({finding.kind, finding.message, finding.column}, group.entries.size());
    if (is_new) group.entries.emplace_back();
    group.entries[entry->second].push_back(i);
    ++group.findings;
  }
  return all;
}

/// "4", or "1 to 8, 12 and 30 more".
std::string dimension_list(const Audit& audit, const Repeats& repeats) {
  const auto dimension = [&](std::size_t i) { return number(audit, audit.findings[repeats[i]].dimension); };
  std::vector<std::string> runs;
  std::size_t next = 0;
  while (next < repeats.size() && runs.size() < shown_of_many) {
    const std::size_t first = next++;
    while (next < repeats.size() && dimension(next) == dimension(next - 1) + 1) ++next;
    runs.push_back(next == first + 1 ? std::to_string(dimension(first))
                                     : fmt::format("{} to {}", dimension(first), dimension(next - 1)));
  }
  const std::string rest = next < repeats.size() ? fmt::format(" and {} more", repeats.size() - next) : "";
  return fmt::format("{}{}", fmt::join(runs, ", "), rest);
}

/// Of repeated findings, the harm of the one that loses most rank.
std::string worst_harm_text(const Audit& audit, const Repeats& repeats) {
  const std::size_t worst = *std::ranges::min_element(repeats, {}, [&](std::size_t i) { return audit.harms[i].rank; });
  const std::string text = harm_text(audit, audit.harms[worst]);
  if (repeats.size() == 1) return text;
  return fmt::format("in dimension {}, {}", number(audit, audit.findings[worst].dimension), text);
}

/// Empty if all are shown.
std::string summing_up(const Audit& audit, const Group& group) {
  if (group.shown().size() == group.entries.size()) return "";
  std::set<std::size_t> dimensions;
  std::size_t unstratified = 0;
  for (const Repeats& repeats : group.entries) {
    for (const std::size_t i : repeats) {
      dimensions.insert(number(audit, audit.findings[i].dimension));
      unstratified += audit.harms[i].unstratified_m ? 1 : 0;
    }
  }
  return fmt::format(
      "{} findings of kind {} in all, in dimensions {} to {}. The first point to change is {}, and {} "
      "lose stratification. --json lists them all.",
      group.findings, group.kind, *dimensions.begin(), *dimensions.rbegin(),
      first_index(group.first_column(audit)).value_or(0), unstratified);
}

json matrix_pictures(const Audit& audit) {
  constexpr std::size_t most = 8;
  const Matrices& matrices = audit.reading.matrices;
  std::set<std::size_t> dimensions;
  for (const Group& group : groups(audit)) {
    for (const Repeats& repeats : group.shown().first(std::min(group.shown().size(), most))) {
      dimensions.insert(audit.findings[repeats.front()].dimension);
    }
  }
  for (std::size_t d = 0; audit.findings.empty() && d < std::min(most, matrices.dimensions()); ++d)
    dimensions.insert(d);
  json pictures = json::array();
  for (const std::size_t d : dimensions) {
    json picture = {
        {"dimension", number(audit, d)}, {"ones", bits_path(matrices[d], matrices.bits)}, {"sound", nullptr}};
    if (!audit.findings.empty() && audit.reference && audit.reference->covers(d)) {
      std::vector<std::uint64_t> changes(matrices.columns);
      std::ranges::transform(matrices[d], (*audit.reference)[d], changes.begin(), std::bit_xor());
      picture["sound"] = bits_path((*audit.reference)[d], matrices.bits);
      picture["changes"] = bits_path(changes, matrices.bits);
    }
    pictures.push_back(std::move(picture));
  }
  return pictures;
}

/// Each stands beside the same pair of the reference. Where that would look the same, dimensions 1 and 2 show
/// what a perfect projection is.
json projection_pictures(const Audit& audit) {
  const Matrices& matrices = audit.reading.matrices;
  const std::array<Recipe, 2> first_two = {Recipe{}, Recipe{3, {1}}};
  const Matrices perfect = expand(first_two, matrices.bits, matrices.columns);
  json pictures = json::array();
  for (const Projection& pair : worst_projections(audit, 4)) {
    const auto path = [&](Columns x, Columns y) { return points_path(x, y, matrices.bits, pair.m); };
    const std::string ours = path(matrices[pair.first], matrices[pair.second]);
    const std::string theirs =
        pair.sound_t ? path((*audit.reference)[pair.first], (*audit.reference)[pair.second]) : ours;
    const bool changed = theirs != ours;
    pictures.push_back(
        {{"first", number(audit, pair.first)},
         {"second", number(audit, pair.second)},
         {"points", points(pair.m)},
         {"t", pair.t},
         {"path", ours},
         {"sound_label", changed ? fmt::format("The same in {}: t = {}", audit.reference->name, *pair.sound_t)
                                 : "A perfect pair: t = 0"},
         {"sound_path", changed ? theirs : path(perfect[0], perfect[1])}});
  }
  return pictures;
}

}  // namespace

std::string report_text(const Audit& audit, const std::string& source) {
  std::string text =
      fmt::format("{} is {}.\n{}\n{}\n", source, shape(audit), verdict(audit), fmt::join(remarks(audit), "\n"));
  for (const Group& group : groups(audit)) {
    for (const Repeats& repeats : group.shown()) {
      const Finding& finding = audit.findings[repeats.front()];
      text +=
          fmt::format("\n{}: dimension{} {}: {} [{}]\n  {}\n  harm: {}\n", place(finding.where, source),
                      repeats.size() > 1 ? "s" : "", dimension_list(audit, repeats), finding.message, finding.kind,
                      finding.column ? fmt::format("first point that changes: index {}", *first_index(finding.column))
                                     : "no point changes",
                      worst_harm_text(audit, repeats));
    }
    if (const std::string sum = summing_up(audit, group); !sum.empty()) text += '\n' + sum + '\n';
  }
  return text;
}

std::string report_json(const Audit& audit, const std::string& source) {
  const Matrices& matrices = audit.reading.matrices;
  // One finding a line, and never all of them as a tree, which would take gigabytes for a ruined table.
  std::string findings;
  for (std::size_t i = 0; i < audit.findings.size(); ++i) {
    const Finding& finding = audit.findings[i];
    const json entry = {{"dimension", number(audit, finding.dimension)},
                        {"kind", finding.kind},
                        {"first_index", or_null(first_index(finding.column))},
                        {"column", finding.column ? json(*finding.column + 1) : json()},
                        {"line", finding.where.line() == 0 ? json() : json(finding.where.line())},
                        {"message", finding.message},
                        {"harm", harm_json(audit, audit.harms[i])}};
    findings += (i == 0 ? "\n    " : ",\n    ") + json_text(entry);
  }
  json summary = json::array();
  for (const Group& group : groups(audit)) {
    summary.push_back({{"kind", group.kind},
                       {"count", group.findings},
                       {"first_index", or_null(first_index(group.first_column(audit)))}});
  }
  const auto [holds_to, fails_next] = audit.property_a;
  json report = {{"source", source},
                 {"dimensions", matrices.dimensions()},
                 {"columns", matrices.columns},
                 {"bits", matrices.bits},
                 {"sobol", audit.is_sobol},
                 {"matches", audit.matches ? or_null(audit.nearest) : json()},
                 {"nearest", or_null(audit.nearest)},
                 {"property_a", {{"holds_to", holds_to}, {"first_fails", fails_next ? json(holds_to + 1) : json()}}},
                 {"remarks", remarks(audit)},
                 {"summary", std::move(summary)}};
  if (audit.compared) report["against"] = {{"source", audit.reference->name}, {"same", !audit.differs()}};
  const std::string text = json_text(report, 2);
  return fmt::format("{},\n  \"findings\": [{}{}]\n}}\n", text.substr(0, text.rfind('\n')), findings,
                     findings.empty() ? "" : "\n  ");
}

json report_page(const Audit& audit, const std::string& source) {
  json kinds = json::array();
  for (const Group& group : groups(audit)) {
    json rows = json::array();
    for (const Repeats& repeats : group.shown()) {
      const Finding& finding = audit.findings[repeats.front()];
      rows.push_back({{"dimension", dimension_list(audit, repeats)},
                      {"line", finding.where.line() == 0 ? "" : std::to_string(finding.where.line())},
                      {"first_index", finding.column ? std::to_string(*first_index(finding.column)) : "none"},
                      {"message", finding.message},
                      {"harm", worst_harm_text(audit, repeats)}});
    }
    kinds.push_back({{"kind", group.kind}, {"rows", std::move(rows)}, {"summing_up", summing_up(audit, group)}});
  }
  return {{"source", source},
          {"shape", shape(audit)},
          {"verdict", verdict(audit)},
          {"sound", !audit.differs()},
          {"remarks", remarks(audit)},
          {"notes", audit.reading.notes},
          {"reference", audit.reference ? audit.reference->name : ""},
          {"kinds", std::move(kinds)},
          {"columns", audit.reading.matrices.columns},
          {"bits", audit.reading.matrices.bits},
          {"matrices", matrix_pictures(audit)},
          {"plot_side", plot_side},
          {"projections", projection_pictures(audit)}};
}

}  // namespace warptab::sobol
