// What the tests of libwarptab share.
#pragma once

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <string>
#include <warptab/cpu.hpp>

#include "support/support.hpp"

namespace warptab::testing {

/// Runs each test on every instruction set, and skips those that this processor lacks.
class EveryTarget : public ::testing::TestWithParam<cpu::target> {
 protected:
  void SetUp() override {
    if (!cpu::supports(GetParam())) GTEST_SKIP() << "this processor has no " << cpu::name_of(GetParam());
  }
  static cpu::options on_threads(unsigned threads) { return {threads, GetParam()}; }
};

inline std::string target_name(const ::testing::TestParamInfo<cpu::target>& info) {
  std::string name = cpu::name_of(info.param);
  std::erase(name, '-');
  return name;
}

#if defined(__aarch64__)
inline const auto targets = ::testing::Values(cpu::target::scalar, cpu::target::neon);
#else
inline const auto targets = ::testing::Values(cpu::target::scalar, cpu::target::avx2, cpu::target::avx512);
#endif

/// An array after which any access is a crash. A sanitizer would not see a gather's.
template <class T>
class Fenced : public std::span<T> {
 public:
  explicit Fenced(std::size_t size) : bytes_((size * sizeof(T) / page() + 2) * page()) {
    pages_ = static_cast<char*>(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    char* fence = pages_ + bytes_ - page();
    EXPECT_EQ(mprotect(fence, page(), PROT_NONE), 0);
    std::span<T>::operator=({reinterpret_cast<T*>(fence) - size, size});
  }
  explicit Fenced(std::span<const T> values) : Fenced(values.size()) { std::ranges::copy(values, this->begin()); }
  ~Fenced() { munmap(pages_, bytes_); }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;

 private:
  static std::size_t page() { return sysconf(_SC_PAGESIZE); }

  std::size_t bytes_;
  char* pages_;
};

template <class T>
auto bits_of(T value) {
  return detail::bit_cast<detail::conditional<sizeof(T) == 4, u32, u64>>(value);
}

}  // namespace warptab::testing
