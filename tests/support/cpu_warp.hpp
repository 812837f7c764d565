// A CPU version of <warptab/warp.hpp>, so that real kernel bodies run with no GPU and at any warp size.
//
// Link the target `cpu_warp`, which selects this header for a whole test program, and call run_on_cpu().
#pragma once

#include <cstring>
#include <functional>
#include <warptab/detail/config.hpp>

// Blocks run one after another.
#define WARPTAB_SHARED static

namespace warptab {
namespace testing {

/// Runs `kernel` once for each thread, switching threads only where one waits for others. Throws what a thread
/// throws, and std::logic_error if threads wait for each other in vain.
void run_on_cpu(u32 blocks, u32 block_size, const std::function<void()>& kernel);

/// Waits for the `size` consecutive threads around the caller, and returns the values that they passed.
const u64* exchange(u32 size, u64 value);

}  // namespace testing

namespace detail {

/// Outside run_on_cpu(), the grid is one thread.
struct thread_grid {
  static u32 thread();
  static u32 block_size();
  static u64 block();
  static u64 blocks();
  static void sync_block();
  static thread_team team();
};

}  // namespace detail

template <int WarpSize>
struct warp {
  static constexpr int size = WarpSize;

  static u32 lane() { return detail::thread_grid::thread() % size; }
  /// Threads do not diverge here, but the last group of a block may be short, and some of a group may have ended.
  static bool is_whole() {
    if (detail::thread_grid::thread() - lane() + size > detail::thread_grid::block_size()) return false;
    const u64* running = testing::exchange(size, 1);
    for (int other = 0; other < size; ++other) {
      if (running[other] == 0) return false;
    }
    return true;
  }

  template <class T>
  static T shuffle(T value, u32 source) {
    u64 bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    std::memcpy(&value, testing::exchange(size, bits) + source % size, sizeof value);
    return value;
  }

  template <class Word>
  static Word xor_all(Word word) {
    const u64* words = testing::exchange(size, word);
    u64 sum = 0;
    for (int i = 0; i < size; ++i) sum ^= words[i];
    return static_cast<Word>(sum);
  }
};

}  // namespace warptab
