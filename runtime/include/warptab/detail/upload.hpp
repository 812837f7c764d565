// A device array that the program fills with cudaMemcpyToSymbol.
//
// Without -rdc, each source file has its own copy of a device array, and cudaMemcpyToSymbol fills only the caller's.
// So these arrays have a type of their own, for which the overloads below fill every copy.
#pragma once

#include <warptab/detail/config.hpp>

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <cuda_runtime.h>
#endif

namespace warptab::detail {

/// `Tag` is any type that belongs to this table alone.
template <class Tag, class Array>
struct uploaded {
  alignas(16) Array values;

  template <class Index>
  WARPTAB_HOST_DEVICE const auto& operator[](Index index) const {
    return values[index];
  }
};

}  // namespace warptab::detail

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

namespace warptab::detail {

/// Makes one source file's copy of the array known, for as long as that file's code is loaded.
template <class Uploaded>
class WARPTAB_HIDDEN uploaded_copy {
 public:
  explicit uploaded_copy(const Uploaded& array) : symbol_(&array), next_(first_) { first_ = this; }
  ~uploaded_copy() {
    uploaded_copy** link = &first_;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }
  uploaded_copy(const uploaded_copy&) = delete;
  uploaded_copy& operator=(const uploaded_copy&) = delete;

  /// Calls write(symbol) for `array` and for each other copy, up to the first that returns an error.
  template <class Write>
  static cudaError_t write_all(const Uploaded& array, Write write) {
    cudaError_t code = write(static_cast<const void*>(&array));
    for (const uploaded_copy* copy = first_; copy != nullptr && code == cudaSuccess; copy = copy->next_) {
      if (copy->symbol_ != &array) code = write(copy->symbol_);
    }
    return code;
  }

 private:
  static inline uploaded_copy* first_ = nullptr;
  const void* symbol_;
  uploaded_copy* next_;
};

}  // namespace warptab::detail

template <class Tag, class Array>
WARPTAB_HIDDEN cudaError_t cudaMemcpyToSymbol(const warptab::detail::uploaded<Tag, Array>& array, const void* from,
                                              size_t bytes, size_t offset = 0,
                                              cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return warptab::detail::uploaded_copy<warptab::detail::uploaded<Tag, Array>>::write_all(
      array, [&](const void* symbol) { return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind); });
}

template <class Tag, class Array>
WARPTAB_HIDDEN cudaError_t cudaMemcpyToSymbolAsync(const warptab::detail::uploaded<Tag, Array>& array, const void* from,
                                                   size_t bytes, size_t offset = 0,
                                                   cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                   cudaStream_t stream = nullptr) {
  return warptab::detail::uploaded_copy<warptab::detail::uploaded<Tag, Array>>::write_all(
      array, [&](const void* symbol) { return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, stream); });
}

#endif
