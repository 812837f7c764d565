// All that a kernel knows of its launch and of its warp.
//
// On the host, the grid is one thread. A build may name its own version of this header in WARPTAB_WARP_HEADER, as
// the tests do to run kernels on a CPU.
#pragma once

#include <warptab/detail/config.hpp>

#ifdef WARPTAB_WARP_HEADER
#include WARPTAB_WARP_HEADER
#elif defined(__CUDA_ARCH__)

/// Declares a variable that the threads of a block share.
#define WARPTAB_SHARED __shared__

namespace warptab {
namespace detail {

/// The calling thread's place in a launch of any shape, with the three axes counted as one.
struct thread_grid {
  WARPTAB_HOST_DEVICE static u32 thread() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  WARPTAB_HOST_DEVICE static u32 block_size() { return blockDim.x * blockDim.y * blockDim.z; }
  WARPTAB_HOST_DEVICE static u64 block() { return u64{blockIdx.z * gridDim.y + blockIdx.y} * gridDim.x + blockIdx.x; }
  WARPTAB_HOST_DEVICE static u64 blocks() { return u64{gridDim.z * gridDim.y} * gridDim.x; }
  WARPTAB_HOST_DEVICE static void sync_block() { __syncthreads(); }

  /// Waits for the block. Work that is shared out by this team is all done, even if some threads have returned early.
  /// If none has, a thread's rank is thread().
  WARPTAB_HOST_DEVICE static thread_team team() {
    const u32 size = __syncthreads_count(1);
    if (size == block_size()) return {thread(), size};
    // Threads that have returned take no part in a vote or a barrier. Count those of this warp, and then of the
    // earlier.
    u32 rank = __popc(__ballot_sync(~0u, true) & ((1u << thread() % 32) - 1));
    for (u32 first = 32; first < block_size(); first += 32) {
      const u32 earlier = __syncthreads_count(thread() < first);
      if (thread() / 32 == first / 32) rank += earlier;
    }
    return {rank, size};
  }
};

}  // namespace detail

/// A group of consecutive threads of a block. Every thread of the group must make the same calls.
/// Write kernels in terms of `size`: a GPU whose own warps are narrower than WarpSize splits the group.
template <int WarpSize>
struct warp {
  static_assert(WarpSize >= 4 && WarpSize <= 64 && (WarpSize & (WarpSize - 1)) == 0, "WarpSize is 4, 8, 16, 32 or 64");
  static constexpr int size = WarpSize < 32 ? WarpSize : 32;

  WARPTAB_HOST_DEVICE static u32 lane() { return detail::thread_grid::thread() % size; }

  /// Whether all of the group is here, so that it may shuffle even where threads can diverge.
  WARPTAB_HOST_DEVICE static bool is_whole() { return (__activemask() & members()) == members(); }

  /// The `value` of the thread whose lane is `source` modulo `size`, which must exist. `T` has 4 or 8 bytes.
  template <class T>
  WARPTAB_HOST_DEVICE static T shuffle(T value, u32 source) {
    return __shfl_sync(members(), value, source, size);
  }

  /// The XOR of every lane's `word`, in a whole group.
  template <class Word>
  WARPTAB_HOST_DEVICE static Word xor_all(Word word) {
    if constexpr (size == 32 && __CUDA_ARCH__ >= 800) {
      // A dependent type, since older architectures do not declare the intrinsic.
      using half = detail::conditional<size == 32, u32, Word>;
      const u64 high = sizeof word == 8 ? __reduce_xor_sync(~0u, static_cast<half>(u64{word} >> 32)) : 0;
      return static_cast<Word>(high << 32 | __reduce_xor_sync(~0u, static_cast<half>(word)));
    } else {
      WARPTAB_UNROLL
      for (int distance = 1; distance < size; distance *= 2) word ^= __shfl_xor_sync(members(), word, distance, size);
      return word;
    }
  }

 private:
  WARPTAB_HOST_DEVICE static u32 members() {
    return ~0u >> (32 - size) << (detail::thread_grid::thread() & (32 - size));
  }
};

}  // namespace warptab

#else

#define WARPTAB_SHARED static thread_local

namespace warptab {
namespace detail {

struct thread_grid {
  WARPTAB_HOST_DEVICE static u32 thread() { return 0; }
  WARPTAB_HOST_DEVICE static u32 block_size() { return 1; }
  WARPTAB_HOST_DEVICE static u64 block() { return 0; }
  WARPTAB_HOST_DEVICE static u64 blocks() { return 1; }
  WARPTAB_HOST_DEVICE static void sync_block() {}
  WARPTAB_HOST_DEVICE static thread_team team() { return {0, 1}; }
};

}  // namespace detail

template <int WarpSize>
struct warp {
  static constexpr int size = 1;

  WARPTAB_HOST_DEVICE static u32 lane() { return 0; }
  WARPTAB_HOST_DEVICE static bool is_whole() { return true; }
  template <class T>
  WARPTAB_HOST_DEVICE static T shuffle(T value, u32 /*source*/) {
    return value;
  }
  template <class Word>
  WARPTAB_HOST_DEVICE static Word xor_all(Word word) {
    return word;
  }
};

}  // namespace warptab

#endif
