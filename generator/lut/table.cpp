#include "lut/table.hpp"

#include "lut/expect.hpp"
#include "lut/fit/fit.hpp"

namespace warptab::lut {

namespace {

Table sampled_table(const manifest::Settings& settings, Inputs& inputs) {
  Table table;
  const Samples& samples = table.samples.emplace(load_samples(settings, inputs));
  table.notes = samples.notes;
  table.output_names = samples.outputs;
  for (const Axis& axis : samples.axes) table.input_names.push_back(axis.name);
  if (samples.axes.empty()) {
    for (const Samples& shaper : samples.shapers) table.input_names.push_back(shaper.axes.front().name);
  }
  table.forms.push_back(exact_form(samples, samples.type));
  return table;
}

}  // namespace

Table load_table(const manifest::Settings& settings, Inputs& inputs) {
  Table table = settings.has("formula") ? fit_formula(settings, inputs) : sampled_table(settings, inputs);
  check_expected(table, settings, inputs);
  if (table.samples) refit(table, settings);
  return table;
}

}  // namespace warptab::lut
