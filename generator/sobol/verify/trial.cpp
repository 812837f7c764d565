#include "sobol/verify/trial.hpp"

#include <algorithm>

#include "sobol/convention/apply.hpp"

namespace warptab::sobol {

Trial try_reading(const Reading& reading, const Stream& stream, const SobolOptions& options, Inputs& inputs) {
  Trial trial{apply_conventions(reading, options, inputs)};
  std::vector outputs = {trial.table.convention.output};
  if (!options.output.given()) {
    std::ranges::remove_copy(stream.likely_outputs(), std::back_inserter(outputs), trial.table.convention.output);
  }
  convention rules = trial.table.convention;
  for (const output kind : outputs) {
    rules.output = kind;
    const Comparison result = compare(trial.table, rules, stream);
    const bool likeliest = kind == stream.likely_outputs().front();
    if (kind == outputs.front() || !result.difference || result.difference > trial.result.difference ||
        (likeliest && result.difference == trial.result.difference)) {
      trial.rules = rules;
      trial.result = result;
    }
    if (!result.difference) break;
  }
  return trial;
}

}  // namespace warptab::sobol
