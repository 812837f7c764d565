// From runs of Sobol words to a buffer's values.
#pragma once

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

using detail::convention;
using detail::mapping;
using detail::owen_keys;

/// A run holds whole blocks of this many words. It is a multiple of every target's width.
inline constexpr u32 block = 16;

/// The words of a run stay in the first-level cache.
template <class Word>
inline constexpr u32 longest_run = 8192 / sizeof(Word);

/// Word i of a run is pattern[i] ^ base[(phase + i) % period]. `base` and `keys` repeat for a block past the period.
template <class Word>
struct word_run {
  const Word* pattern;
  const Word* base;
  /// Null without an Owen scramble. With one, the words have their bits reversed, and are still to be scrambled.
  owen_keys<const Word*> keys;
  u32 period;
  u32 phase;
  u32 count;
};

struct destination {
  void* values;
  /// Stores go around the cache. `values` must then be aligned to a cache line.
  bool streaming;
};

class word_map {
 public:
  word_map(const convention& rules, detail::value_kind kind);

  /// `Word` is u32 or u64.
  template <class Word>
  void operator()(const word_run<Word>& run, const destination& out) const;

 private:
  const convention& rules_;
  detail::value_kind kind_;
  /// Whether the values are uniforms under the default mapping.
  bool truncates_ = false;
  /// Another mapping, in a form that has a loop of its own; or no steps, if it has no such form.
  mapping usual_{};
};

}  // namespace warptab::cpu::WARPTAB_TARGET
