// Runs another program, with no shell between.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warptab {

struct Finished {
  /// 127 if the program could not be started, and 128 + N if signal N ended it.
  int status;
  std::string out;
  std::string err;
};

/// Finds the program on the path, gives it `input`, and waits. May be called from several threads.
Finished run_process(std::vector<std::string> command, std::string_view input = {});

}  // namespace warptab
