// Sharing one call's work among threads.
#pragma once

#include <algorithm>
#include <thread>
#include <vector>
#include <warptab/sobol/split.hpp>

#include "float_mode.hpp"

namespace warptab::cpu {

/// Calls work(part), which must not throw, for consecutive parts of `items` items, which hold `values` values in all,
/// on up to `threads` threads. One thread allocates nothing, and a part for which no thread can be started runs on
/// the caller's.
template <class Work>
void share_work(u64 items, u64 values, unsigned threads, const Work& work) {
  // Fewer values are done sooner than a thread starts.
  constexpr u64 least_values = 1 << 17;
  constexpr u64 granule = 16;
  const auto run = [&work](range part) {
    const default_float_mode mode;
    work(part);
  };
  u64 parts = std::min(values / least_values, items / granule);
  if (parts < 2 || threads == 1) return run(items);

  parts = std::min<u64>(parts, threads != 0 ? threads : std::max(std::thread::hardware_concurrency(), 1U));
  std::vector<std::thread> others;
  for (u64 number = 1; number < parts; ++number) {
    const range part = split(items, number, parts, granule);
    try {
      others.emplace_back(run, part);
    } catch (const std::exception&) {
      run(part);
    }
  }
  run(split(items, 0, parts, granule));
  for (std::thread& other : others) other.join();
}

}  // namespace warptab::cpu
