// warptab lut eval: a table's outputs at the queries of a file.
#include <algorithm>

#include "cli/command.hpp"
#include "emit/files.hpp"
#include "lut/distribution/distribution.hpp"
#include "lut/queries.hpp"
#include "read/text/numeral.hpp"

namespace warptab::cli {
namespace {

/// For each lookup and output in turn, the derivative by each input.
std::vector<read::Number> derivatives(const lut::Evaluator& evaluate, const lut::Query& query) {
  const std::size_t inputs = evaluate.shape().inputs;
  std::vector<read::Number> all(query.inputs.size() * evaluate.shape().outputs);
  for (std::size_t input = 0; input < inputs; ++input) {
    const std::vector<read::Number> slopes = answer(evaluate, query, static_cast<int>(input));
    for (std::size_t output = 0; output < slopes.size(); ++output) all[output * inputs + input] = slopes[output];
  }
  return all;
}

void print_answers(const lut::Evaluator& evaluate, const lut::Queries& queries, bool derivative) {
  constexpr std::size_t batch_numbers = 4096;
  const std::size_t inputs = evaluate.shape().inputs;
  const std::size_t width = evaluate.shape().outputs * (derivative ? inputs : 1);
  std::string text;
  for (std::size_t row = 0; row < queries.size;) {
    const lut::Query batch = queries.rows(row, batch_numbers / width);
    std::size_t column = 0;
    for (const read::Number& value : derivative ? derivatives(evaluate, batch) : answer(evaluate, batch)) {
      read::append_text(text, value);
      column = column + 1 == width ? 0 : column + 1;
      text += column == 0 ? '\n' : ',';
    }
    row += batch.inputs.size() / inputs;
    if (text.size() < 1 << 16 && row < queries.size) continue;
    emit::print(text);
    text.clear();
  }
}

/// A file of uniforms is read as the queries of a table with the one input u.
lut::Queries read_uniforms(const SourceFile& file) {
  lut::Table of_u{.input_names = {"u"}};
  of_u.form.main.axes.resize(1);
  std::vector<std::string> notes;
  lut::Queries queries = read_queries(file, of_u, lut::QueryColumns::inputs, notes);
  for (const std::string& line : notes) note(line);
  return queries;
}

int eval_distribution(Arguments& arguments, const manifest::LutOptions& options) {
  if (arguments.has("--derivative")) fail(options.distribution.where(), "a distribution has no derivative");
  const lut::Distribution law = lut::load_distribution(options, arguments.inputs);
  for (const std::string& line : law.notes()) note(line);
  const lut::Queries queries = read_uniforms(arguments.inputs.text(*arguments.text("--at")));
  const auto is_outside = [](const read::Number& u) { return u.real() < 0 || u.real() > 1; };
  if (const auto outside = std::ranges::count_if(queries.inputs, is_outside); outside > 0) {
    note(fmt::format("{} of {} queries lay outside the table, which takes u from 0 to 1", outside, queries.size));
  }
  std::string text;
  for (const read::Number& u : queries.inputs) {
    read::append_text(text, read::Number::of_real(law(u.real()), 0));
    text += '\n';
  }
  emit::print(text);
  return 0;
}

int eval(Arguments& arguments) {
  const manifest::LutOptions options = arguments.table<manifest::LutOptions>();
  if (options.distribution.given()) return eval_distribution(arguments, options);
  const lut::Table table = lut::load_table(options, arguments.inputs);
  const lut::Evaluator evaluate(table.form);
  const bool derivative = arguments.has("--derivative");
  if (derivative && evaluate.is_indexed()) {
    fail({}, "a table that is read by index has no derivative; to interpolate it, give it a domain");
  }
  for (const std::string& line : table.notes) note(line);
  std::vector<std::string> notes;
  const lut::Queries queries =
      read_queries(arguments.inputs.text(*arguments.text("--at")), table, lut::QueryColumns::inputs, notes);
  for (const std::string& line : notes) note(line);
  if (const std::size_t outside = count_outside(queries, table.form); outside > 0) {
    note(fmt::format("{} of {} queries lay outside the table", outside, queries.size));
  }
  print_answers(evaluate, queries, derivative);
  return 0;
}

const Registration lut_eval_command({
    .name = "lut eval",
    .help = "Print a table's outputs as CSV, exactly as its generated header computes them",
    .example = "warptab lut eval gamma.csv --interpolation pchip --at queries.csv",
    .options = {{"SOURCE", "a table file or a manifest", Option::Kind::required},
                {"--at",
                 "file with the inputs of one lookup on each line, after the member in a family; - is standard input",
                 Option::Kind::required},
                {"--derivative", "print the derivative of each output with respect to each input instead",
                 Option::Kind::flag}},
    .run = eval,
    .keys = manifest::Scope::lut_table,
});

}  // namespace
}  // namespace warptab::cli
