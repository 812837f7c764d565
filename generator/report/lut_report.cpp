#include "report/lut_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "emit/literals.hpp"
#include "plan/planner.hpp"
#include "report/plots.hpp"

namespace warptab::report {
namespace {

using nlohmann::json;

/// Whether each knot lies within a hundredth of a step of its place on the scale.
bool is_even(std::span<const double> knots, bool logarithmic) {
  const Scale scale{"", knots.front(), knots.back(), logarithmic};
  for (std::size_t i = 1; i < knots.size(); ++i) {
    if (!(std::abs(scale.share_of(knots[i]) * (knots.size() - 1.0) - i) <= 0.01)) return false;
  }
  return true;
}

json sampled_input(const lut::Axis& axis) {
  const std::vector<double>& knots = axis.knots;
  std::vector<double> jumps;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    if (knots[i] == knots[i - 1]) jumps.push_back(knots[i]);
  }
  return {{"name", axis.name},
          {"low", knots.front()},
          {"high", knots.back()},
          {"knots", knots.size()},
          {"spacing", is_even(knots, false)  ? "uniform"
                      : is_even(knots, true) ? "logarithmic"
                                             : "uneven"},
          {"jumps", jumps}};
}

json fitted_input(const std::string& name, const lookup::axis& axis) {
  const bool uniform = axis.spacing == lookup::spacing::uniform;
  return {{"name", name},
          {"low", axis.low},
          {"high", axis.high},
          {"knots", axis.last_cell + 2},
          {"spacing", uniform                                    ? "uniform"
                      : axis.spacing == lookup::spacing::binades ? "logarithmic"
                                                                 : "uneven"},
          {"jumps", json::array()}};
}

void add_axes(json& report, const lut::Table& table) {
  const lut::Form& form = table.form;
  report["axes"] = report["shapers"] = json::array();
  if (!table.samples) {
    for (std::size_t input = 0; input < form.inputs(); ++input) {
      report["axes"].push_back(fitted_input(table.input_names[input], form.input_axis(input)));
    }
    return;
  }
  for (const lut::Axis& axis : table.samples->axes) {
    report["axes"].push_back(sampled_input(axis));
    if (table.samples->interpolation != Interpolation::index) continue;
    const auto entries = static_cast<std::size_t>(axis.knots.back() - axis.knots.front()) + 1;
    report["axes"].back().update({{"knots", entries}, {"jumps", json::array()}});
  }
  if (!table.samples->member_knots.empty()) {
    report["axes"][0].update({{"knots", form.input_axis(0).records}, {"spacing", "each member's own"}});
  }
  if (table.samples->inverse) {
    const std::size_t input = table.samples->inverse->axis;
    const lookup::axis& axis = form.input_axis(input);
    report["axes"][input].update({{"name", table.input_names[input]},
                                  {"low", axis.low},
                                  {"high", axis.high},
                                  {"spacing", "solved for"},
                                  {"jumps", json::array()}});
  }
  for (const lut::Samples& shaper : table.samples->shapers) {
    report[table.samples->axes.empty() ? "axes" : "shapers"].push_back(sampled_input(shaper.axes.front()));
  }
}

/// One rule, or one for each input, as the flag takes them.
std::string outside_names(const lut::Table& table) {
  const lut::Form& form = table.form;
  std::vector<std::string_view> names;
  for (std::size_t input = 0; input < form.inputs(); ++input) {
    names.push_back(name_of((table.samples ? table.samples->outside : form.main.outside)[input]));
  }
  if (std::ranges::count(names, names[0]) == std::ssize(names)) names.resize(1);
  return fmt::to_string(fmt::join(names, ","));
}

json output_of(const lut::Table& table, std::size_t output) {
  json result = {{"name", table.output_names[output]}, {"least", nullptr}, {"greatest", nullptr}};
  if (!table.samples) return result;
  if (table.samples->inverse) {
    const std::vector<double>& knots = table.samples->axes[table.samples->inverse->axis].knots;
    result.update({{"least", knots.front()}, {"greatest", knots.back()}});
    return result;
  }
  const bool own = !table.samples->axes.empty();
  const lut::Samples& samples = own ? *table.samples : table.samples->shapers[output];
  double least = NAN;
  double greatest = NAN;
  for (std::size_t i = own ? output : 0; i < samples.values.size(); i += samples.outputs.size()) {
    least = std::fmin(least, samples.values[i].real());
    greatest = std::fmax(greatest, samples.values[i].real());
  }
  if (std::isfinite(least) && std::isfinite(greatest)) result.update({{"least", least}, {"greatest", greatest}});
  return result;
}

json error_of(const lut::MeasuredError& error) {
  json result = {{"max_abs_error", error.absolute.error},
                 {"at", error.absolute.at},
                 {"max_relative_error", nullptr},
                 {"relative_at", nullptr},
                 {"share_of_tolerance", error.share_of_tolerance},
                 {"statement", error.statement}};
  if (!error.relative.at.empty())
    result.update({{"max_relative_error", error.relative.error}, {"relative_at", error.relative.at}});

  return result;
}

std::string text_of(const json& value) {
  return value.is_string() ? value.get<std::string>() : fmt::format("{:.10g}", value.get<double>());
}

std::string describe_axis(const json& axis) {
  const std::size_t jumps = axis["jumps"].size();
  return fmt::format("{}: {} to {}, {} knots, {}{}", text_of(axis["name"]), text_of(axis["low"]), text_of(axis["high"]),
                     text_of(axis["knots"]), text_of(axis["spacing"]),
                     jumps == 0   ? ""
                     : jumps == 1 ? ", a jump at " + text_of(axis["jumps"][0])
                                  : fmt::format(", {} jumps", jumps));
}

}  // namespace

json lut_report(const lut::Table& table, const plan::Candidate& chosen, const manifest::LutOptions& options) {
  const lut::Form& form = table.form;
  const std::string source = table.samples ? options.source->front().text : options.formula->text;
  const Scalar type = table.samples ? table.samples->type : form.is_double ? Scalar::f64 : Scalar::f32;
  json report = {{"source", source},
                 {"outputs", json::array()},
                 {"members", form.family ? json{form.first_member, form.first_member + form.members - 1} : json()},
                 {"method", form.method},
                 {"outside", outside_names(table)},
                 {"type", name_of(type)},
                 {"storage", plan::describe(chosen)},
                 {"bytes", chosen.bytes},
                 {"error", form.error ? error_of(*form.error) : json()},
                 {"notes", table.notes}};
  add_axes(report, table);
  for (std::size_t output = 0; output < form.outputs(); ++output) report["outputs"].push_back(output_of(table, output));

  return report;
}

json lut_facts(const json& report) {
  json facts = json::array();
  const auto add = [&](const char* label, const std::string& text) { facts.push_back(json::array({label, text})); };
  add("source", report["source"]);
  if (const json& members = report["members"]; !members.is_null()) {
    add("members", fmt::format("{} to {}", text_of(members[0]), text_of(members[1])));
  }
  for (const json& shaper : report["shapers"]) add("shaper", describe_axis(shaper));
  for (const json& axis : report["axes"]) add("axis", describe_axis(axis));
  for (const json& output : report["outputs"]) {
    const bool known = !output["least"].is_null();
    add("output", text_of(output["name"]) +
                      (known ? fmt::format(": {} to {}", text_of(output["least"]), text_of(output["greatest"])) : ""));
  }
  for (const char* key : {"method", "outside", "type", "storage"}) add(key, report[key]);
  add("size", byte_size(report["bytes"]));
  if (report["error"].is_null()) {
    add("error", "only the rounding of its type; the table is not approximated");
  } else {
    add("error", fmt::to_string(fmt::join(report["error"]["statement"].get<std::vector<std::string>>(), " ")));
  }
  for (const json& line : report["notes"]) add("note", line);
  return facts;
}

json distribution_report(const lut::Distribution& law) {
  return {{"distribution", law.description()},
          {"type", law.shape().is_double ? "double" : "float"},
          {"bytes", law.data().size()},
          {"statement", law.table().statement},
          {"notes", law.notes()}};
}

json distribution_facts(const lut::Distribution& law) {
  std::vector<std::array<std::string, 2>> facts = {{"law", law.description()},
                                                   {"type", law.shape().is_double ? "double" : "float"},
                                                   {"size", byte_size(law.data().size())},
                                                   {"method", fmt::to_string(fmt::join(law.table().statement, " "))}};
  for (const std::string& line : law.notes()) facts.push_back({"note", line});
  return facts;
}

std::string facts_text(const json& facts) {
  std::string text;
  for (const json& fact : facts)
    text += fmt::format("{:8} {}\n", text_of(fact[0]), emit::comment_text(text_of(fact[1])));
  return text;
}

}  // namespace warptab::report
