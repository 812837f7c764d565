#include "report/generate_report.hpp"

#include <fmt/format.h>

#include <vector>

#include "base/counted.hpp"
#include "emit/literals.hpp"
#include "lut/distribution/distribution.hpp"
#include "lut/table.hpp"
#include "sobol/table.hpp"

namespace warptab::report {
namespace {

std::string contents_of(const sobol::Table& table) { return counted(table.matrices.dimensions(), "dimension"); }

std::string contents_of(const lut::Distribution& law) { return emit::comment_text(law.description()); }

std::string_view record_noun(const lut::Form& form, bool several) {
  if (form.main.method == lookup::method::index) return several ? "entries" : "entry";
  if (form.error && form.main.method == lookup::method::polynomial) return several ? "pieces" : "piece";
  return several ? "knots" : "knot";
}

/// As in "49 x 97 knots" or "10 members of 163 pieces".
std::string contents_of(const lut::Table& table) {
  const lut::Form& form = table.form;
  // A 1-D .cube file is a curve for each colour, with no main grid.
  const std::vector<lut::GridAxis>& axes = form.main.axes.empty() ? form.shapers.front().axes : form.main.axes;
  std::vector<std::size_t> counts;
  for (const lut::GridAxis& axis : axes) counts.push_back(axis.shape.records);
  const bool several = counts.size() > 1 || counts.front() > 1;
  std::string records = fmt::format("{} {}", fmt::join(counts, " x "), record_noun(form, several));
  if (!form.family) return records;
  const std::string members = counted(form.members, "member");
  if (axes.front().extents.empty()) return fmt::format("{} of {}", members, records);
  return fmt::format("{} with {} in all", members, records);
}

/// The notes that say how a result was decided.
std::vector<std::string> inferences_of(const plan::LoadedTable& loaded) {
  if (const auto* table = std::get_if<std::shared_ptr<const sobol::Table>>(&loaded.data)) return (*table)->assumed;
  // Nearly every CSV file is read as columns, and a table that does not reproduce `expect` is an error.
  std::vector<std::string> notes = loaded.notes;
  std::erase_if(notes, [](std::string_view line) {
    return line.starts_with("read as columns,") || line.starts_with("reproduces all ");
  });
  return notes;
}

}  // namespace

std::string table_report(const plan::Project& project, std::size_t table, const plan::Choice& choice, bool verbose) {
  const plan::LoadedTable& loaded = project.tables[table];
  const plan::Offer& offer = project.offers[table];
  const plan::Candidate& chosen = offer.candidates[choice.candidate];
  const std::string contents = std::visit([](const auto& data) { return contents_of(*data); }, loaded.data);
  std::string text = fmt::format("{}: {}, {}, {}{}\n", offer.name, contents, byte_size(chosen.bytes), choice.summary,
                                 choice.pinned ? " (from the lock file)" : "");
  if (verbose) text += fmt::format("  {}: {}\n", plan::describe(chosen), choice.reason);
  const std::vector<std::string> notes = verbose ? loaded.notes : inferences_of(loaded);
  for (const std::string& line : notes) text += fmt::format("  {}\n", line);
  return text;
}

}  // namespace warptab::report
