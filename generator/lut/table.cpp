#include "lut/table.hpp"

#include "lut/expect.hpp"
#include "lut/fit/fit.hpp"

namespace warptab::lut {

namespace {

Table sampled_table(const manifest::LutOptions& options, Inputs& inputs) {
  Table table;
  const Samples& samples = table.samples.emplace(load_samples(options, inputs));
  table.notes = samples.notes;
  table.output_names = samples.outputs;
  for (const Axis& axis : samples.axes) table.input_names.push_back(axis.name);
  if (samples.axes.empty()) {
    for (const Samples& shaper : samples.shapers) table.input_names.push_back(shaper.axes.front().name);
  }
  if (samples.inverse) std::swap(table.input_names[samples.inverse->axis], table.output_names[0]);
  table.form = exact_form(samples, samples.type);
  return table;
}

}  // namespace

Table load_table(const manifest::LutOptions& options, Inputs& inputs) {
  Table table = options.formula.given() ? fit_formula(options, inputs) : sampled_table(options, inputs);
  check_expected(table, options, inputs);
  if (table.samples) refit(table, options);
  return table;
}

}  // namespace warptab::lut
