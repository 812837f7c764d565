// Reads fixtures/answers.txt, which describes its own format, and compares results with it.
#pragma once

#include <cstdint>
#include <cstring>
#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

#include "support/support.hpp"

namespace warptab::testing {

enum class Processor { cpu, gpu };

struct Answer {
  std::string line;
  std::string table;
  std::string quantity;
  std::vector<std::string> query;
  std::vector<std::string> values;
};

inline Answer read_answer(const std::string& line) {
  Answer answer{line};
  std::istringstream words(line);
  words >> answer.table >> answer.quantity;
  for (std::string word; words >> word && word != ":";) answer.query.push_back(word);
  for (std::string word; words >> word;) answer.values.push_back(word);
  return answer;
}

/// Every answer that holds on this processor.
inline std::vector<Answer> known_answers(Processor processor) {
  const std::string gpu_mark = "gpu-";
  std::vector<Answer> answers;
  std::istringstream lines(read_file(source_path("tests/known_answers/fixtures/answers.txt")));
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line[0] == '#') continue;
    Answer answer = read_answer(line);
    const bool for_gpu = answer.quantity.rfind(gpu_mark, 0) == 0;
    const bool pinned_apart = answer.table.rfind("curand", 0) == 0;
    if (pinned_apart && for_gpu != (processor == Processor::gpu)) continue;
    if (for_gpu) answer.quantity.erase(0, gpu_mark.size());
    answers.push_back(answer);
  }
  return answers;
}

inline std::vector<Answer> known_answers(Processor processor, const std::string& table) {
  std::vector<Answer> answers;
  for (const Answer& answer : known_answers(processor)) {
    if (answer.table == table) answers.push_back(answer);
  }
  EXPECT_FALSE(answers.empty()) << table << " has no known answers";
  return answers;
}

template <class T>
std::vector<T> numbers_of(const std::vector<std::string>& words) {
  std::vector<T> numbers(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) std::istringstream(words[i]) >> numbers[i];
  return numbers;
}

/// Compares bits, so that even the sign of a zero counts.
template <class T>
void expect_answer(const Answer& answer, const T* found) {
  const std::vector<T> expected = numbers_of<T>(answer.values);
  std::ostringstream text;
  for (std::size_t i = 0; i < expected.size(); ++i) text << ' ' << std::setprecision(17) << found[i];
  EXPECT_EQ(std::memcmp(found, expected.data(), expected.size() * sizeof(T)), 0)
      << answer.line << "\nbut found:" << text.str();
}

}  // namespace warptab::testing
