// Sharing one call's work among threads.
#pragma once

#include <algorithm>
#include <future>
#include <thread>
#include <vector>
#include <warptab/sobol/split.hpp>

namespace warptab::cpu {

/// Calls work(part) for consecutive parts of `items` items, which hold `values` values in all, on up to `threads`
/// threads. One thread allocates nothing, and a part for which no thread can be started runs on the caller's.
template <class Work>
void share_work(u64 items, u64 values, unsigned threads, const Work& work) {
  // Fewer values are done sooner than a thread starts.
  constexpr u64 least_values = 1 << 17;
  constexpr u64 granule = 16;
  const u64 wanted = threads != 0 ? threads : std::thread::hardware_concurrency();
  const u64 parts = std::max<u64>(1, std::min({wanted, values / least_values, items / granule}));
  std::vector<std::future<void>> others;
  for (u64 part = 1; part < parts; ++part) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, work, split(items, part, parts, granule)));
  }
  work(split(items, 0, parts, granule));
  for (std::future<void>& other : others) other.get();
}

}  // namespace warptab::cpu
