// The processor's floating-point mode, which a caller may have changed.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab::cpu {

/// While it lives, the thread rounds to nearest, keeps subnormals and traps on nothing. Loading any library that was
/// linked with -ffast-math flushes subnormals in the whole process, and Fortran programs often trap on NaN.
class default_float_mode {
 public:
  default_float_mode() {
    if (is_changed()) set(standard);
  }
  ~default_float_mode() {
    if (is_changed()) set(callers_);
  }
  default_float_mode(const default_float_mode&) = delete;
  default_float_mode& operator=(const default_float_mode&) = delete;

 private:
#if defined(__x86_64__)
  /// MXCSR, whose low bits only record exceptions.
  static constexpr u64 standard = 0x1f80, controls = 0xffc0;
  static u64 get() { return __builtin_ia32_stmxcsr(); }
  static void set(u64 mode) { __builtin_ia32_ldmxcsr(mode); }
#elif defined(__aarch64__)
  static constexpr u64 standard = 0, controls = ~u64{0};
  static u64 get() {
    u64 mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void set(u64 mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  static constexpr u64 standard = 0, controls = 0;
  static u64 get() { return standard; }
  static void set(u64 /*mode*/) {}
#endif

  bool is_changed() const { return (callers_ & controls) != standard; }

  u64 callers_ = get();
};

}  // namespace warptab::cpu
