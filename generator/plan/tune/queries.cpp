#include "plan/tune/queries.hpp"

#include "lut/queries.hpp"

namespace warptab::plan {

std::vector<double> trial_queries(const Project& project, std::size_t table, const SourceFile& file) {
  const auto* lookup_table = std::get_if<std::shared_ptr<const lut::Table>>(&project.tables[table].data);
  if (lookup_table == nullptr) fail({}, "--queries is for lookup tables; time a Sobol table in your own --kernel");
  const lut::Form& form = (*lookup_table)->form;
  const lut::Evaluator evaluator(form);
  std::vector<std::string> notes;
  std::vector<double> numbers;
  const lut::Queries queries = lut::read_queries(file, **lookup_table, lut::QueryColumns::inputs, notes);
  for (std::size_t row = 0; row < queries.size; ++row) {
    const lut::Query query = queries.rows(row);
    // An index or a member that the table lacks is refused here, with its place, and never reaches the GPU.
    lut::answer(evaluator, query);
    if (form.family) numbers.push_back(static_cast<double>(query.member));
    for (const read::Number& input : query.inputs) numbers.push_back(input.real());
  }
  for (const std::string& line : notes) note(line);
  if (numbers.empty()) fail(file.whole(), "there is no query in this file");
  return numbers;
}

}  // namespace warptab::plan
