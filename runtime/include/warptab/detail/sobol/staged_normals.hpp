// The default normal's table in shared memory, where a warp's reads never collide.
#pragma once

#include <warptab/detail/sobol/stream.hpp>
#include <warptab/warp.hpp>

namespace warptab {

/// List it among a kernel's tables, and pass the staged object to point.normal(). It takes 33 KB of shared memory for
/// float and 74 KB for double, and changes no result. On a GPU with less room, it reads global memory.
template <class Real>
class normals : detail::expect_real<Real> {
  using records = detail::staged_normal_records<detail::conditional<detail::is_real<Real>, Real, float>>;

 public:
  /// One that is not staged.
  normals() = default;

  /// The table is embedded in the kernel, so the host has nothing to supply.
  struct view {};
  static constexpr u32 shared_bytes = records::shared_bytes;

  WARPTAB_HOST_DEVICE static view device_view() { return {}; }

  WARPTAB_HOST_DEVICE static void copy_to_shared(view, unsigned char* shared) {
    records::stage(shared, detail::thread_grid::thread(), detail::thread_grid::block_size());
  }

  WARPTAB_HOST_DEVICE static normals attach(view, unsigned char* shared, bool staged = true) {
    return normals(records::attach(shared, detail::thread_grid::thread(), staged));
  }

  /// The normal that a word of `table` stands for.
  template <class Table, class Word>
  WARPTAB_HOST_DEVICE Real of(const Table& table, Word word) const {
    return detail::normal_of<Real>(table, word, records_);
  }

 private:
  WARPTAB_HOST_DEVICE explicit normals(records staged) : records_(staged) {}

  records records_;
};

}  // namespace warptab
