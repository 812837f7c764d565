// Progress of long work, on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace warptab {

/// Silent for the first two seconds, so that quick work prints nothing; then one line every two seconds.
class Progress {
 public:
  Progress(std::string what, std::uint64_t total);
  void advance(std::uint64_t steps = 1);

 private:
  std::string what_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace warptab
