// warptab lut eval: a table's outputs at the queries of a file.
#include "cli/command.hpp"
#include "emit/files.hpp"
#include "lut/queries.hpp"
#include "plan/lut_candidates.hpp"
#include "plan/planned_lut.hpp"
#include "read/numeral.hpp"

namespace warptab::cli {
namespace {

/// For each output in turn, its derivative by each input.
std::vector<read::Number> derivatives(const lut::Evaluator& evaluate, const lut::Query& query) {
  const std::size_t inputs = query.inputs.size();
  std::vector<read::Number> row(inputs * evaluate.shape().outputs);
  for (std::size_t input = 0; input < inputs; ++input) {
    const std::vector<read::Number> slopes = answer(evaluate, query, static_cast<int>(input));
    for (std::size_t output = 0; output < slopes.size(); ++output) row[output * inputs + input] = slopes[output];
  }
  return row;
}

int eval(Arguments& arguments) {
  const plan::PlannedLut planned = plan::plan_lut(arguments.table(manifest::lut_table), arguments.inputs);
  const lut::Evaluator evaluate(plan::form_of(*planned.table, planned.chosen));
  const bool derivative = arguments.has("--derivative");
  if (derivative && evaluate.is_indexed()) {
    fail({}, "a table that is read by index has no derivative; to interpolate it, give it a domain");
  }
  std::vector<std::string> notes = planned.table->notes;
  const std::vector<lut::Query> queries =
      read_queries(arguments.inputs.text(*arguments.text("--at")), *planned.table, lut::QueryColumns::inputs, notes);
  for (const std::string& line : notes) note(line);

  std::string text;
  for (const lut::Query& query : queries) {
    for (const read::Number& value : derivative ? derivatives(evaluate, query) : answer(evaluate, query)) {
      text.append(read::to_text(value)).push_back(',');
    }
    text.back() = '\n';
  }
  emit::print(text);
  return 0;
}

const Registration registration({
    .name = "lut eval",
    .help = "Print a table's outputs as CSV, with the bits of its generated header",
    .example = "warptab lut eval gamma.csv --interpolation pchip --at queries.csv",
    .options = {{"SOURCE", "a table file or a manifest", Option::Kind::required},
                {"--at", "file with one query a line: a family's member, then the inputs; - is standard input",
                 Option::Kind::required},
                {"--derivative", "print each output's derivative by each input instead", Option::Kind::flag}},
    .run = eval,
    .keys = manifest::lut_table,
});

}  // namespace
}  // namespace warptab::cli
