// From runs of words to words, uniforms and normals, through the core's own mappings.
#include <iterator>
#include <warptab/static_for.hpp>

#include "kernels/normal_records.hpp"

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
      // Processors fetch ahead for loads, but hardly for stores.
      if (!streaming_ && width > 1) __builtin_prefetch(values_ + first + 8 * block);
      for (u64 i = 0; i < Step; i += width) visit(place{first + i, phase + i});
      phase = phase < period_ - Step ? phase + Step : phase - (period_ - Step);
    }
  }

  lanes<Word> read(place at) const { return load(pattern_ + at.index) ^ load(base_ + at.phase); }
  void write(place at, lanes<Value> value) const {
    streaming_ ? stream(value, values_ + at.index) : store(value, values_ + at.index);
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

/// For a map so short that the loop's own instructions would show.
constexpr u64 long_step = width > 1 ? block : 1;

template <class Value, class Word>
void map_raw(const word_run<Word>& run, const destination& out) {
  using namespace exact;
  map_run<Value, long_step>(run, out, [](lanes<Word> word, place) { return convert<Value>(word); });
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
void map_uniform(const word_run<Word>& run, const convention& rules, const destination& out) {
  const mapping& steps = sizeof(Real) == 4 ? rules.to_float : rules.to_double;
  if (steps.size == 0) {
    const auto truncate = [bits = rules.bits](lanes<Word> word, place) { return detail::truncated<Real>(word, bits); };
    return map_run<Real, long_step>(run, out, truncate);
  }
  mapping usual = usual_mapping<Real>();
  if (!fit_usual_mapping(steps, usual)) {
    return map_run<Real>(run, out, [&rules](lanes<Word> word, place) { return to_uniform<Real>(word, rules); });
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

#ifdef WARPTAB_HELD_RECORDS
/// The few vectors that need other records are listed, and done again: a branch to them could not be predicted.
template <class Word, class Quantile>
[[gnu::flatten, gnu::noinline]] void map_by_held_records(const word_run<Word>& run, const destination& out,
                                                         const Quantile quantile) {
  const pass<float, Word> over(run, out);
  const held_records held;
  u16 missed[longest_run<Word> / width] = {};
  over.template for_each<width>([&](place at) {
    over.write(at, quantile(over.read(at), held));
    missed[at.index / width] = held.missed;
  });

  u32 again[std::size(missed) + width];
  u32* end = again;
  const tag<u32> numbers;
  for (u32 i = 0; i < std::size(missed); i += width) {
    const auto lanes_missed = hn::PromoteTo(numbers, hn::LoadU(hn::Rebind<u16, tag<u32>>{}, missed + i));
    end += hn::CompressStore(hn::Iota(numbers, i), hn::Ne(lanes_missed, hn::Zero(numbers)), numbers, end);
  }
  for (const u32* vector = again; vector != end; ++vector) {
    const place at{*vector * width, (run.phase + *vector * width) % run.period};
    const detail::normal_records<float> all;
    // One number is quicker than a vector, but storing it would bring a streamed line back into the cache.
    if (out.streaming) over.write(at, quantile(over.read(at), all));
    for (u32 rest = out.streaming ? 0 : missed[*vector]; rest != 0; rest &= rest - 1) {
      const int lane = detail::lowest_bit(rest);
      static_cast<float*>(out.values)[at.index + lane] =
          quantile(run.pattern[at.index + lane] ^ run.base[at.phase + lane], all);
    }
  }
}
#endif

template <class Real, class Word>
void map_normal(const word_run<Word>& run, const convention& rules, const destination& out) {
  if (rules.normal != normal_method::table) {
    return map_run<Real>(run, out, [&rules](lanes<Word> word, place) { return to_normal<Real>(word, rules); });
  }
  const auto quantile = [bits = rules.bits](auto word, const auto& records) {
    return detail::table_normal<Real>(word << (8 * static_cast<int>(sizeof(Word)) - bits), bits, records);
  };
#ifdef WARPTAB_HELD_RECORDS
  if constexpr (sizeof(Real) == 4) {
    constexpr int full = 8 * sizeof(Word);
    if (rules.bits != full) return map_by_held_records(run, out, quantile);
    return map_by_held_records(
        run, out, [](auto word, const auto& held) { return detail::table_normal<float>(word, full, held); });
  }
#endif
  alignas(64) u32 firsts[longest_run<Word>];
  map_run<u32>(run, {firsts}, [quantile](lanes<Word> word, place) {
    lanes<u32> first;
    quantile(word, noted_records<Real>{first});
    return first;
  });
  map_run<Real>(run, out, [quantile, &firsts](lanes<Word> word, place at) {
    return quantile(word, listed_records<Real>{firsts + at.index});
  });
}

template <class Word>
void map_words(const word_run<Word>& run, const convention& rules, const destination& out) {
  if (run.keys.multiplier != nullptr) {
    alignas(64) Word scrambled[longest_run<Word>];
    map_run<Word>(run, {scrambled}, [keys = run.keys, bits = rules.bits](lanes<Word> word, place at) {
      const owen_keys<lanes<Word>> here{load(keys.first_addend + at.phase), load(keys.multiplier + at.phase),
                                        load(keys.second_addend + at.phase)};
      return owen_scrambled(word, here, bits);
    });
    alignas(64) static constexpr Word zeros[2 * block] = {};
    return map_words<Word>({scrambled, zeros, {}, block, 0, run.count}, rules, out);
  }
  switch (out.kind) {
    case detail::value_kind::word32:
      return map_raw<u32>(run, out);
    case detail::value_kind::word64:
      return map_raw<u64>(run, out);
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

}  // namespace

const kernels compiled{map_words<u32>, map_words<u64>, look_up};

}  // namespace warptab::cpu::WARPTAB_TARGET
