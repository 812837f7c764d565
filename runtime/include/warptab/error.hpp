// Errors: an exception on the host, a trap on the device.
#pragma once

#include <warptab/detail/config.hpp>

#ifndef __CUDACC_RTC__
#include <cstdarg>
#include <cstdio>
#include <exception>
#endif

namespace warptab {

/// The C API returns the same numbers.
enum class status { ok, out_of_range, invalid_argument, no_device, cuda_error };

#ifndef __CUDACC_RTC__
class error : public std::exception {
 public:
  __attribute__((format(printf, 3, 4))) error(status code, const char* format, ...) : code_(code) {
    std::va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message_, sizeof message_, format, arguments);
    va_end(arguments);
  }

  status code() const noexcept { return code_; }
  const char* what() const noexcept override { return message_; }

 private:
  status code_;
  // Not a std::string, whose header would add to every file's compile time.
  char message_[256];
};
#endif

namespace detail {

/// `format` takes up to three numbers, each as %llu.
WARPTAB_HOST_DEVICE void require(bool holds, [[maybe_unused]] status code, [[maybe_unused]] const char* format,
                                 [[maybe_unused]] unsigned long long a = 0, [[maybe_unused]] unsigned long long b = 0,
                                 [[maybe_unused]] unsigned long long c = 0) {
#ifdef __CUDA_ARCH__
  if (!holds) __trap();
#else
  if (!holds) throw error(code, format, a, b, c);
#endif
}

}  // namespace detail
}  // namespace warptab
