// From runs of words to words, uniforms and normals, through the core's own mappings.
#pragma once

#include "kernels.hpp"
#include "kernels/lanes.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// The arguments are copies, so that the compiler knows that no store changes them.
template <class Value, class Word, class Map>
[[gnu::flatten, gnu::noinline]] void map_run(const word_run<Word> run, int bits, const destination out, Map map) {
  auto* values = static_cast<Value*>(out.values);
  for (u64 i = 0, phase = run.phase; i < run.count; i += width) {
    lanes<Word> word = load(run.pattern + i) ^ load(run.base + phase);
    if (run.keys.multiplier != nullptr) {
      const owen_keys<lanes<Word>> keys{load(run.keys.first_addend + phase), load(run.keys.multiplier + phase),
                                        load(run.keys.second_addend + phase)};
      word = owen_scrambled(word, keys, bits);
    }
    const lanes<Value> value = map(word);
    if (out.streaming) {
      stream(value, values + i);
    } else {
      store(value, values + i);
    }
    phase = phase + width < run.period ? phase + width : phase + width - run.period;
  }
}

// The default conventions get loops of their own, in which the choice of steps and method has folded away.

template <class Real, class Word>
void map_uniform(const word_run<Word>& run, const convention& rules, const destination& out) {
  const int bits = rules.bits;
  if ((sizeof(Real) == 4 ? rules.to_float : rules.to_double).size == 0) {
    map_run<Real>(run, bits, out, [bits](lanes<Word> word) { return detail::truncated<Real>(word, bits); });
  } else {
    map_run<Real>(run, bits, out, [&rules](lanes<Word> word) { return to_uniform<Real>(word, rules); });
  }
}

template <class Real, class Word>
void map_normal(const word_run<Word>& run, const convention& rules, const destination& out) {
  const int bits = rules.bits;
  if (rules.normal == normal_method::table) {
    const int spare = 8 * sizeof(Word) - bits;
    map_run<Real>(run, bits, out, [=](lanes<Word> word) { return detail::table_normal<Real>(word << spare, bits); });
  } else {
    map_run<Real>(run, bits, out, [&rules](lanes<Word> word) { return to_normal<Real>(word, rules); });
  }
}

template <class Value, class Word>
void map_raw(const word_run<Word>& run, const convention& rules, const destination& out) {
  using namespace exact;
  map_run<Value>(run, rules.bits, out, [](lanes<Word> word) { return convert<Value>(word); });
}

template <class Word>
void map_words(const word_run<Word>& run, const convention& rules, const destination& out) {
  switch (out.kind) {
    case detail::value_kind::word32:
      return map_raw<u32>(run, rules, out);
    case detail::value_kind::word64:
      return map_raw<u64>(run, rules, out);
    case detail::value_kind::uniform_float:
      return map_uniform<float>(run, rules, out);
    case detail::value_kind::uniform_double:
      return map_uniform<double>(run, rules, out);
    case detail::value_kind::normal_float:
      return map_normal<float>(run, rules, out);
    case detail::value_kind::normal_double:
      return map_normal<double>(run, rules, out);
  }
}

}  // namespace warptab::cpu::WARPTAB_TARGET
