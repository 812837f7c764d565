#include <map>

#include "known_answers/answers.hpp"

namespace warptab::testing {
namespace {

bool is_lookup(const Answer& answer) { return answer.quantity == "value" || answer.quantity == "derivative"; }

std::string table_arguments(const std::string& table) {
  return quoted(source_path("tests/known_answers/fixtures/tables.toml")) + " --table " + table;
}

TEST(KnownAnswers, SobolSamplePrintsThem) {
  const Scratch scratch;
  for (const Answer& answer : known_answers(Processor::cpu)) {
    if (is_lookup(answer)) continue;
    const Outcome outcome = scratch.run("warptab sobol sample " + table_arguments(answer.table) +
                                        " --count 1 --first " + answer.query.at(0) + " --output " + answer.quantity);
    EXPECT_EQ(split_csv(outcome.out), std::vector<std::vector<std::string>>{answer.values}) << answer.line << "\n"
                                                                                            << outcome.err;
  }
}

TEST(KnownAnswers, LutEvalPrintsThem) {
  struct Batch {
    std::string queries;
    std::vector<std::vector<std::string>> rows;
  };
  std::map<std::string, Batch> batches;
  for (const Answer& answer : known_answers(Processor::cpu)) {
    if (!is_lookup(answer)) continue;
    Batch& batch = batches[table_arguments(answer.table) + (answer.quantity == "derivative" ? " --derivative" : "")];
    for (const std::string& input : answer.query) batch.queries += input + " ";
    batch.queries += "\n";
    batch.rows.push_back(answer.values);
  }
  ASSERT_FALSE(batches.empty());

  const Scratch scratch;
  for (const auto& [arguments, batch] : batches) {
    scratch.write("queries.txt", batch.queries);
    const Outcome outcome = scratch.run("warptab lut eval " + arguments + " --at queries.txt");
    EXPECT_EQ(split_csv(outcome.out), batch.rows) << arguments << "\n" << outcome.err;
  }
}

}  // namespace
}  // namespace warptab::testing
