// What stands behind warptab.Table: a lookup table or a distribution. Any thread may call either at any time.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "call.hpp"
#include "gpu/driver.hpp"
#include "recipe.hpp"

namespace warptab::python {

class Table {
 public:
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  virtual ~Table() = default;

  /// On a GPU, the work is only queued on `stream`.
  virtual void evaluate(const Call& call, gpu::Stream stream) = 0;

  Signature signature{};
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  /// What was inferred, for the user.
  std::vector<std::string> notes;

 protected:
  Table() = default;
};

/// The table, and the files that it was read from.
std::pair<std::shared_ptr<Table>, Files> load_table(const Recipe& recipe);

}  // namespace warptab::python
