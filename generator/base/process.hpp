// Runs another program, with no shell between.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warptab {

/// The status of a program that could not be started, as a shell gives it.
inline constexpr int not_started = 127;

struct Finished {
  /// 128 + N if signal N ended it.
  int status;
  std::string out;
  std::string err;
};

/// Finds the program on the path, gives it `input`, and waits. May be called from several threads.
Finished run_process(std::vector<std::string> command, std::string_view input = {});

}  // namespace warptab
