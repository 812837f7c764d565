// From runs of words to words, uniforms and normals, through the core's own mappings.
#include "kernels/word_maps.hpp"

#include <algorithm>
#include <iterator>
#include <warptab/static_for.hpp>

#include "kernels/normal_records.hpp"
#include "kernels/tails_apart.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

/// Where some words are: in their run, and in its period.
struct place {
  u64 index;
  u64 phase;
};

/// One pass over a run. It holds copies of its arguments, so the compiler knows that no store changes them.
template <class Value, class Word>
class pass {
 public:
  pass(const word_run<Word>& run, const destination& out)
      : pattern_(run.pattern),
        base_(run.base),
        count_(run.count),
        period_(run.period),
        phase_(run.phase),
        values_(static_cast<Value*>(out.values)),
        streaming_(out.streaming) {}

  /// Calls visit(place) for each vector, taking `Step` words a turn.
  template <u64 Step, class Visit>
  void for_each(Visit visit) const {
    for (u64 first = 0, phase = phase_; first < count_; first += Step) {
      for (u64 i = 0; i < Step; i += width) visit(place{first + i, phase + i});
      phase = phase < period_ - Step ? phase + Step : phase - (period_ - Step);
    }
  }

  lanes<Word> read(place at) const { return load(pattern_ + at.index) ^ load(base_ + at.phase); }
  void write(place at, lanes<Value> value) const {
    if (__builtin_expect(streaming_, 0)) return stream(value, values_ + at.index);
    store_in_sequence(value, values_ + at.index);
  }

 private:
  const Word* pattern_;
  const Word* base_;
  u64 count_;
  u64 period_;
  u64 phase_;
  Value* values_;
  bool streaming_;
};

/// Writes map(words, place) for a whole run.
template <class Value, u64 Step = width, class Word, class Map>
[[gnu::flatten, gnu::noinline]] void map_run(const word_run<Word>& run, const destination& out, const Map map) {
  const pass<Value, Word> over(run, out);
  over.template for_each<Step>([&](place at) { over.write(at, map(over.read(at), at)); });
}

/// Writes map(words) after an Owen scramble, whose four multiplications each wait for the last. A loop with no branch
/// lets the compiler interleave those of a whole block.
template <class Value, bool Streaming, class Word, class Map>
[[gnu::flatten, gnu::noinline]] void map_scrambled(const word_run<Word> run, int bits, void* values, const Map map) {
  const pass<Value, Word> over(run, {values, Streaming});
  const auto scramble_all = [&] {
    over.template for_each<(width > 1 ? block : 1)>([&](place at) {
      const owen_keys<lanes<Word>> here{load(run.keys.first_addend + at.phase), load(run.keys.multiplier + at.phase),
                                        load(run.keys.second_addend + at.phase)};
      over.write(at, map(detail::owen_scrambled(over.read(at), here, bits)));
    });
  };
#if WARPTAB_VECTORS && HWY_ARCH_X86
  // Each copy of the loop knows the answer to reverse_bits's test.
  if (has_gfni()) return scramble_all();
#endif
  scramble_all();
}

/// Writes map(words), for a map so short that the loop's own instructions would show, or a pass for the scramble.
template <class Value, class Word, class Map>
void map_briefly(const word_run<Word>& run, int bits, const destination& out, const Map map) {
  constexpr u64 step = width > 1 ? block : 1;
  if (run.keys.multiplier == nullptr) {
    return map_run<Value, step>(run, out, [map](lanes<Word> word, place) { return map(word); });
  }
  if (out.streaming) return map_scrambled<Value, true>(run, bits, out.values, map);
  map_scrambled<Value, false>(run, bits, out.values, map);
}

template <class Value, class Word>
void map_raw(const word_run<Word>& run, int bits, const destination& out) {
  using namespace exact;
  map_briefly<Value>(run, bits, out, [](lanes<Word> word) { return convert<Value>(word); });
}

template <class Real, class Word>
void map_truncated(const word_run<Word>& run, int bits, const destination& out) {
  map_briefly<Real>(run, bits, out, [bits](lanes<Word> word) { return detail::truncated<Real>(word, bits); });
}

/// The steps of every library's mapping are among these, in this order. Their operands here change no value.
template <class Real>
constexpr mapping usual_mapping() {
  using operation = mapping::operation;
  return {7,
          {{operation::shift_right},
           {operation::add_integer},
           {sizeof(Real) == 4 ? operation::to_float : operation::to_double},
           {operation::add, 0, -0.0},
           {operation::multiply_add, 0, 1, -0.0},
           {operation::add, 0, -0.0},
           {operation::minimum, 0, __builtin_inf()}}};
}

/// Puts the operands of `steps` into usual_mapping. Returns false if they do not fit it.
bool fit_usual_mapping(const mapping& steps, mapping& usual) {
  constexpr int conversion = 2;
  bool converted = false;
  for (int i = 0, slot = 0; i < steps.size; ++i) {
    mapping::step step = steps.steps[i];
    if (step.what == mapping::operation::multiply) step = {mapping::operation::multiply_add, 0, step.real, -0.0};
    if (converted && step.what == usual.steps[conversion].what) continue;
    while (slot < usual.size && usual.steps[slot].what != step.what) ++slot;
    if (slot == usual.size) return false;
    converted = converted || slot == conversion;
    usual.steps[slot++] = step;
  }
  return true;
}

/// Mappings whose steps the compiler can see get loops of their own, with nothing left to interpret.
template <class Real, class Word>
void map_uniform(const word_run<Word>& run, const convention& rules, const mapping& usual, const destination& out) {
  if (usual.size == 0) {
    return map_run<Real>(run, out, [&rules](lanes<Word> word, place) { return detail::to_uniform<Real>(word, rules); });
  }
  map_run<Real>(run, out, [usual](lanes<Word> word, place) {
    constexpr mapping known = usual_mapping<Real>();
    detail::mapped_value<lanes<Word>> value(word);
    static_for<known.size>([&](auto i) {
      const mapping::step& given = usual.steps[i];
      value.apply({known.steps[i].what, given.integer, given.real, given.addend});
    });
    return value.template as<Real>();
  });
}

#if WARPTAB_AVX512
/// The few words that need other records are noted, and done again: a branch to them could not be predicted. The
/// first loop is as short as it can be, since a core that runs two threads is limited by its decoding.
template <bool Streaming, class Word, class Quantile>
[[gnu::flatten, gnu::noinline, gnu::hot]] void map_by_held_records(const word_run<Word> run, float* values,
                                                                   const Quantile quantile) {
  const pass<float, Word> over(run, {values, Streaming});
  // A bit for each word.
  alignas(64) u32 missed[longest_run<Word> / 32] = {};
  held_records held(missed);
  over.template for_each<width>([&](place at) { over.write(at, quantile(over.read(at), held)); });

  u64 groups = 0;
  for (u32 i = 0; i < std::size(missed); i += width) groups |= u64{(load(missed + i) != 0U).part[0].raw} << i;
  const detail::normal_records<float> all;
  for (; groups != 0; groups &= groups - 1) {
    const u32 group = detail::lowest_bit(groups);
    u32 rest = missed[group];
    do {
      const u32 index = 32 * group + detail::lowest_bit(rest);
      // One number is quicker than a vector, but storing it would bring a streamed line back into the cache.
      if constexpr (Streaming) {
        const u32 first = index / width * width;
        const place at{first, (run.phase + first) % run.period};
        over.write(at, quantile(over.read(at), all));
      } else {
        values[index] = quantile(run.pattern[index] ^ run.base[(run.phase + index) % run.period], all);
      }
    } while ((rest &= rest - 1) != 0);
  }
}
#endif

template <class Real, class Word, class Quantile>
void map_by_listed_records(const word_run<Word>& run, const destination& out, const Quantile quantile) {
  alignas(64) u32 firsts[longest_run<Word>];
  map_run<u32>(run, {firsts}, [quantile](lanes<Word> word, place) {
    lanes<u32> first;
    quantile(word, noted_records<Real>{first});
    return first;
  });
  map_run<Real>(run, out, [quantile, records = unpacked_records<Real>(), &firsts](lanes<Word> word, place at) {
    return quantile(word, listed_records<Real>{records, firsts + at.index});
  });
}

/// Calls map(part, values) for parts of at most tail_batch words. It may write a value twice, so it cannot stream.
template <class Real, class Word, class Map>
void map_in_batches(const word_run<Word>& run, const destination& out, const Map map) {
  for (u32 first = 0; first < run.count; first += tail_batch) {
    word_run<Word> part = run;
    part.pattern += first;
    part.phase = (run.phase + first) % run.period;
    part.count = std::min(tail_batch, run.count - first);
    Real* const to = static_cast<Real*>(out.values) + first;
    alignas(64) Real made[tail_batch];
    map(part, out.streaming ? made : to);
    for (u32 i = 0; out.streaming && i < part.count; i += width) stream(load(made + i), to + i);
  }
}

template <class Real, class Word>
void map_curand_normal(const word_run<Word>& run, int bits, const destination& out) {
  map_in_batches<Real>(run, out, [bits](const word_run<Word>& part, Real* values) {
    alignas(64) Word words[tail_batch];
    map_raw<Word>(part, bits, {words});
    map_tails_apart(
        words, part.count, values,
        [bits](lanes<Word> word, noted_tails& tails) { return detail::curand_normal<Real>(word, bits, tails); },
        [bits](lanes<Word> word) { return detail::curand_normal<Real>(word, bits); });
  });
}

/// The uniforms 0 and 1, which the formula cannot take, are left for the second pass with the rest of the tails.
template <class Real, class Word>
void map_acklam_normal(const word_run<Word>& run, const convention& rules, const mapping& usual,
                       const destination& out) {
  map_in_batches<Real>(run, out, [&, bits = rules.bits](const word_run<Word>& part, Real* values) {
    alignas(64) double uniforms[tail_batch];
    if (rules.to_double.size == 0) {
      map_truncated<double>(part, bits, {uniforms});
    } else {
      map_uniform<double>(part, rules, usual, {uniforms});
    }
    map_tails_apart(
        uniforms, part.count, values,
        [](lanes<double> u, noted_tails& tails) { return exact::rounded_to<Real>(detail::acklam_quantile(u, tails)); },
        [bits](lanes<double> u) { return exact::rounded_to<Real>(detail::acklam_normal(u, bits)); });
  });
}

template <class Real, class Word>
void map_normal(const word_run<Word>& run, const convention& rules, const mapping& usual, const destination& out) {
  if (rules.normal == detail::normal_method::curand) return map_curand_normal<Real>(run, rules.bits, out);
  if (rules.normal == detail::normal_method::acklam) return map_acklam_normal<Real>(run, rules, usual, out);
  const auto quantile = [bits = rules.bits](auto word, const auto& records) {
    return detail::table_normal<Real>(word << (8 * static_cast<int>(sizeof(Word)) - bits), bits, records);
  };
  // The quicker ways take a few blocks' time to start.
  if (run.count <= 2 * block) {
    return map_run<Real>(
        run, out, [quantile](lanes<Word> word, place) { return quantile(word, detail::normal_records<Real>{}); });
  }
#if WARPTAB_AVX512
  if constexpr (sizeof(Real) == 4) {
    constexpr int full = 8 * sizeof(Word);
    const auto map = [&](auto of_word) {
      float* values = static_cast<float*>(out.values);
      out.streaming ? map_by_held_records<true>(run, values, of_word)
                    : map_by_held_records<false>(run, values, of_word);
    };
    if (rules.bits != full) return map(quantile);
    return map([](auto word, const auto& held) { return detail::table_normal<float>(word, full, held); });
  }
#endif
  map_by_listed_records<Real>(run, out, quantile);
}

}  // namespace

word_map::word_map(const convention& rules, detail::value_kind kind) : rules_(rules), kind_(kind) {
  const bool narrow = kind == detail::value_kind::uniform_float;
  const bool uniform = narrow || kind == detail::value_kind::uniform_double;
  if (!uniform && rules.normal != detail::normal_method::acklam) return;
  const mapping& steps = narrow ? rules.to_float : rules.to_double;
  truncates_ = uniform && steps.size == 0;
  if (steps.size == 0) return;
  usual_ = narrow ? usual_mapping<float>() : usual_mapping<double>();
  if (!fit_usual_mapping(steps, usual_)) usual_.size = 0;
}

template <class Word>
void word_map::operator()(const word_run<Word>& run, const destination& out) const {
  using detail::value_kind;
  if (truncates_ && kind_ == value_kind::uniform_float) return map_truncated<float>(run, rules_.bits, out);
  if (truncates_) return map_truncated<double>(run, rules_.bits, out);
  if (kind_ == value_kind::word32) return map_raw<u32>(run, rules_.bits, out);
  if (kind_ == value_kind::word64) return map_raw<u64>(run, rules_.bits, out);

  alignas(64) Word scrambled[longest_run<Word>];
  word_run<Word> words = run;
  if (run.keys.multiplier != nullptr) {
    alignas(64) static constexpr Word zeros[2 * block] = {};
    map_raw<Word>(run, rules_.bits, {scrambled});
    words = {scrambled, zeros, {}, block, 0, run.count};
  }
  if (kind_ == value_kind::uniform_float) return map_uniform<float>(words, rules_, usual_, out);
  if (kind_ == value_kind::uniform_double) return map_uniform<double>(words, rules_, usual_, out);
  if (kind_ == value_kind::normal_float) return map_normal<float>(words, rules_, usual_, out);
  map_normal<double>(words, rules_, usual_, out);
}

template void word_map::operator()(const word_run<u32>&, const destination&) const;
template void word_map::operator()(const word_run<u64>&, const destination&) const;

}  // namespace warptab::cpu::WARPTAB_TARGET
