#include "lut/table.hpp"

#include "lut/fit/fit.hpp"

namespace warptab::lut {

Table load_table(const manifest::Settings& settings, Inputs& inputs) {
  if (settings.has("formula")) return fit_formula(settings, inputs);
  Table table;
  const Samples& samples = table.samples.emplace(load_samples(settings, inputs));
  table.notes = samples.notes;
  table.output_names = samples.outputs;
  for (const Axis& axis : samples.axes) table.input_names.push_back(axis.name);
  if (samples.axes.empty()) {
    for (const Samples& shaper : samples.shapers) table.input_names.push_back(shaper.axes.front().name);
  }
  table.forms.push_back(exact_form(samples, samples.type));
  refit(table, settings);
  return table;
}

}  // namespace warptab::lut
