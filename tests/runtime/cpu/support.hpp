// What the tests of libwarptab share.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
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

template <class T>
auto bits_of(T value) {
  return detail::bit_cast<detail::conditional<sizeof(T) == 4, u32, u64>>(value);
}

}  // namespace warptab::testing
