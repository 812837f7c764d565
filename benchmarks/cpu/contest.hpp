// Array lookups against peers, which are given the same clamping and the same answer to NaN.
#pragma once

#include <cmath>
#include <random>
#include <type_traits>
#include <vector>
#include <warptab/cpu.hpp>

#include "timing.hpp"

namespace warptab::bench {

/// Times warptab beside each peer that is offered, on random points of the table's domain.
template <class Table>
class Contest {
 public:
  using Input = typename Table::input_type;
  using Value = typename Table::value_type;
  /// Inputs and outputs stay in the second-level cache.
  static constexpr std::size_t in_cache = (1 << 16) / (Table::inputs + Table::outputs);

  explicit Contest(std::size_t count = in_cache, unsigned threads = 1)
      : count_(count), threads_(threads), inputs_(count * Table::inputs), ours_(count * Table::outputs) {
    std::mt19937 random(1);
    const double low = Table::low(0), span = Table::high(0) - low + (Table::indexed ? 1 : 0);
    for (Input& x : inputs_) x = low + span * 0x1p-32 * random();
  }

  /// `look_up` takes a point's inputs, and gives its output or writes its row. It is inlined into the loop.
  template <class LookUp>
  Contest& against(const char* peer, const LookUp& look_up) {
    std::vector<Value> theirs(ours_.size());
    const auto [peer_seconds, seconds] =
        cpu_seconds([&] { loop(look_up, inputs_.data(), theirs.data(), count_); },
                    [&] { cpu::evaluate(Table{}, inputs_.data(), ours_.data(), count_, {threads_}); });
    for (std::size_t i = 0; i < ours_.size(); ++i) require(std::abs(1.0 * ours_[i] - theirs[i]) < 1e-5, "a lookup");
    keep_fastest_peer(row_, {peer, peer_seconds, seconds});
    return *this;
  }

  /// For a table of one output. `look_up` gives an array of the value and its derivative by each input.
  template <class LookUp>
  Contest& against_gradient(const char* peer, const LookUp& look_up) {
    std::vector<Value> theirs(count_), their_slopes(inputs_.size()), slopes(inputs_.size());
    const auto [peer_seconds, seconds] = cpu_seconds(
        [&] { gradient_loop(look_up, inputs_.data(), theirs.data(), their_slopes.data(), count_); },
        [&] { cpu::evaluate_with_gradient(Table{}, inputs_.data(), ours_.data(), slopes.data(), count_, {threads_}); });
    for (std::size_t i = 0; i < count_; ++i) require(std::abs(ours_[i] - theirs[i]) < 1e-5, "a lookup");
    // Within rounding of a knot the two may take different cells, so the slopes are compared on average.
    double difference = 0;
    for (std::size_t i = 0; i < slopes.size(); ++i) difference += std::abs(slopes[i] - their_slopes[i]);
    require(difference < 1e-4 * slopes.size(), "the slopes");
    keep_fastest_peer(row_, {peer, peer_seconds, seconds});
    return *this;
  }

  Row row() const { return row_; }

 private:
  template <class LookUp>
  [[gnu::noinline, gnu::flatten]] static void loop(LookUp look_up, const Input* __restrict inputs,
                                                   Value* __restrict outputs, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (std::is_invocable_v<LookUp, const Input*>) {
        outputs[i] = look_up(inputs + i * Table::inputs);
      } else {
        look_up(inputs + i * Table::inputs, outputs + i * Table::outputs);
      }
    }
  }

  template <class LookUp>
  [[gnu::noinline, gnu::flatten]] static void gradient_loop(LookUp look_up, const Input* __restrict inputs,
                                                            Value* __restrict outputs, Value* __restrict slopes,
                                                            std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto found = look_up(inputs + i * Table::inputs);
      outputs[i] = found[0];
      for (int input = 0; input < Table::inputs; ++input) slopes[i * Table::inputs + input] = found[1 + input];
    }
  }

  std::size_t count_;
  unsigned threads_;
  std::vector<Input> inputs_;
  std::vector<Value> ours_;
  Row row_{};
};

/// Into [0, 1]. NaN gives 0.
template <class Real>
Real clamped(Real x) {
  x = x > 0 ? x : 0;
  return x < 1 ? x : 1;
}

template <class Real>
Real or_nan(Real x, Real value) {
  return std::isnan(x) ? x : value;
}

}  // namespace warptab::bench
