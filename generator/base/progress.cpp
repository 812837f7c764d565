#include "base/progress.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

namespace warptab {

Progress::Progress(std::string what, std::uint64_t total) : what_(std::move(what)), total_(total) {}

void Progress::advance(std::uint64_t steps) {
  done_ += steps;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_shown_ < std::chrono::seconds(2)) return;
  last_shown_ = now;
  fmt::print(stderr, "{}: {} of {}\n", what_, done_, total_);
}

}  // namespace warptab
