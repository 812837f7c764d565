// The default normal's table in shared memory, where a warp's reads never collide.
#pragma once

#include <warptab/detail/sobol/stream.hpp>
#include <warptab/warp.hpp>

namespace warptab {

/// List it in a kernel's warptab::tables, and pass what stage() gives to point.normal(). It takes 33 KB of shared
/// memory for float and 74 KB for double, and changes no result.
template <class Real>
class normals {
  using records = detail::staged_normal_records<Real>;

 public:
  /// The table is embedded in the kernel, so the host has nothing to supply.
  struct view {};
  static constexpr u32 shared_bytes = records::shared_bytes;

  WARPTAB_HOST_DEVICE static view device_view() { return {}; }

  WARPTAB_HOST_DEVICE static void copy_to_shared(view, unsigned char* shared) {
    records::stage(shared, detail::thread_grid::thread(), detail::thread_grid::block_size());
  }

  WARPTAB_HOST_DEVICE static normals attach(view, unsigned char* shared) {
    return normals(records::attach(shared, detail::thread_grid::thread()));
  }

  template <class Word>
  WARPTAB_HOST_DEVICE Real operator()(Word word, const convention& rules) const {
    return to_normal<Real>(word, rules, records_);
  }
  /// The same under a table's rules, which compiles sooner.
  template <class Table, class Word>
  WARPTAB_HOST_DEVICE Real of(const Table& table, Word word) const {
    return detail::normal_of<Real>(table, word, records_);
  }

 private:
  WARPTAB_HOST_DEVICE explicit normals(records staged) : records_(staged) {}

  records records_;
};

}  // namespace warptab
