// Lookups as a textbook writes them, over each of a GPU's memories. They clamp, and give NaN for NaN, as warptab does.
//
// A Job is one table and the way that it is read:
//   Element, size, data()         the table as the textbook stores it
//   Input, inputs, draw(random)   the arguments of a lookup
//   members                       tables that are read in turn
//   Sum, look_up(table, member, x)  the textbook's lookup, with its outputs added up
#pragma once

#include <cuda_fp16.h>

#include <cmath>
#include <type_traits>
#include <vector>
#include <warptab/detail/config.hpp>

namespace warptab::bench {

/// What every table samples. make_tables.py has the same function.
inline double sampled(int table, double x, double y = 0, double z = 0, double w = 0) {
  return 2 + std::sin((2 + 0.03 * table) * x + 1.3 * y + 0.7 * z + 0.4 * w + table);
}

/// The cheapest generator that spreads a warp's reads evenly, so that the lookups are what is timed.
class Random {
 public:
  __device__ explicit Random(u32 stream) : state_(stream * 0x9e3779b9u) {
    state_ = (state_ ^ state_ >> 16) * 0x7feb352du;
    state_ = (state_ ^ state_ >> 15) * 0x846ca68bu;
  }
  __device__ u32 word() { return state_ = state_ * 1664525u + 1013904223u; }
  __device__ float unit() { return __uint_as_float(__funnelshift_r(word(), 0x7f, 9)) - 1; }

 private:
  u32 state_;
};

/// Inputs in [0, 1) that differ from lane to lane.
template <class Real>
struct RandomReads {
  using Input = Real;
  using Sum = Real;
  __device__ static Input draw(Random& own, Random& /*of_warp*/) { return own.unit(); }
};

/// A warp's inputs lie within 1/64 of the domain.
struct ClusteredReads : RandomReads<float> {
  __device__ static Input draw(Random& own, Random& of_warp) { return of_warp.unit() * (63.f / 64) + own.unit() / 64; }
};

__device__ inline float widened(float value) { return value; }
__device__ inline double widened(double value) { return value; }
__device__ inline float widened(__half value) { return __half2float(value); }
__device__ inline float4 widened(float4 value) { return value; }

template <class Real>
__device__ Real blend(Real a, Real b, Real t) {
  return fma(t, b - a, a);
}
__device__ inline float4 blend(float4 a, float4 b, float t) {
  return {blend(a.x, b.x, t), blend(a.y, b.y, t), blend(a.z, b.z, t), 0};
}

template <class Real>
__device__ Real total(Real value) {
  return value;
}
__device__ inline float total(float4 colour) { return colour.x + colour.y + colour.z; }

template <class Real>
struct Cell {
  int index;
  Real t;
};

template <int Knots, class Real>
__device__ Cell<Real> uniform_cell(Real x) {
  const Real place = fmin(fmax(x, Real(0)), Real(1)) * (Knots - 1);
  const int index = min(static_cast<int>(place), Knots - 2);
  return {index, x == x ? place - index : x};
}

constexpr int power_of(int base, int exponent) { return exponent == 0 ? 1 : base * power_of(base, exponent - 1); }

/// `Members` tables, linear along `Axes` uniform axes. A float4 element holds three outputs.
template <int Members, int Knots, int Axes = 1, class Stored = float, class Reads = RandomReads<float>>
struct Multilinear : Reads {
  using Element = Stored;
  using Real = typename Reads::Input;
  static constexpr int members = Members;
  static constexpr int inputs = Axes;
  static constexpr int member_size = power_of(Knots, Axes);
  static constexpr int size = Members * member_size;

  static std::vector<Element> data() {
    std::vector<Element> values;
    for (int i = 0; i < size; ++i) {
      double x[4] = {};
      for (int axis = 0; axis < Axes; ++axis) x[axis] = i / power_of(Knots, Axes - 1 - axis) % Knots / (Knots - 1.0);
      const auto value = [&](int output) {
        return static_cast<Real>(sampled(i / member_size + output, x[0], x[1], x[2], x[3]));
      };
      if constexpr (std::is_same_v<Element, float4>) {
        values.push_back({value(0), value(1), value(2), 0});
      } else {
        values.push_back(Element(value(0)));
      }
    }
    return values;
  }

  template <int Axis = 0, class Table>
  __device__ static auto corner(const Table& table, int first, int index, const Cell<Real>* cells) {
    if constexpr (Axis == Axes) {
      return widened(table[first + index]);
    } else {
      const int lower = index * Knots + cells[Axis].index;
      return blend(corner<Axis + 1>(table, first, lower, cells), corner<Axis + 1>(table, first, lower + 1, cells),
                   cells[Axis].t);
    }
  }

  template <class Table>
  __device__ static Real look_up(const Table& table, int member, const Real* x) {
    Cell<Real> cells[Axes];
    for (int axis = 0; axis < Axes; ++axis) cells[axis] = uniform_cell<Knots>(x[axis]);
    return total(corner(table, member * member_size, 0, cells));
  }
};

/// Several columns, all read at one input.
template <int Columns, int Knots>
struct Row1D : Multilinear<Columns, Knots> {
  static constexpr int members = 1;

  template <class Table>
  __device__ static float look_up(const Table& table, int /*member*/, const float* x) {
    const Cell<float> cell = uniform_cell<Knots>(x[0]);
    float sum = 0;
#pragma unroll
    for (int column = 0; column < Columns; ++column) {
      const float value = blend(table[column * Knots + cell.index], table[column * Knots + cell.index + 1], cell.t);
      sum = column == 0 ? value : sum + value;
    }
    return sum;
  }
};

/// A cubic spline, as values and second derivatives.
template <int Knots>
struct Spline : Multilinear<1, Knots> {
  static constexpr int size = 2 * Knots;

  static std::vector<float> data() {
    std::vector<float> values = Multilinear<1, Knots>::data();
    // The function's own second derivative is the spline's to well within a float.
    for (int i = 0; i < Knots; ++i) values.push_back(-4 * (values[i] - 2) / (6.0 * (Knots - 1) * (Knots - 1)));
    return values;
  }

  template <class Table>
  __device__ static float look_up(const Table& table, int /*member*/, const float* x) {
    const auto [i, b] = uniform_cell<Knots>(x[0]);
    const float a = 1 - b;
    return a * table[i] + b * table[i + 1] + (a * a * a - a) * table[Knots + i] +
           (b * b * b - b) * table[Knots + i + 1];
  }
};

enum class Knotting {
  uneven,     ///< Three times as dense at one end as at the other.
  clustered,  ///< Half of the knots lie in 4% of the domain, around one point.
  resonant,   ///< Five clusters, each 50 times as dense as the average.
};

/// Knots and values, with a binary search.
template <int Knots, Knotting Kind>
struct Searched : RandomReads<float> {
  using Element = float;
  static constexpr int members = 1;
  static constexpr int inputs = 1;
  static constexpr int size = 2 * Knots;

  static double knot(int i) {
    const double u = i / (Knots - 1.0);
    if (Kind == Knotting::resonant) return u + 0.98 * std::sin(10 * M_PI * u) / (10 * M_PI);
    return Kind == Knotting::uneven ? (u + u * u) / 2 : 0.5 + 0.02 * (u - 0.5) + 0.49 * std::pow(2 * u - 1, 5);
  }

  static std::vector<float> data() {
    std::vector<float> values(size);
    for (int i = 0; i < Knots; ++i) {
      values[i] = static_cast<float>(knot(i));
      values[Knots + i] = static_cast<float>(sampled(0, knot(i)));
    }
    return values;
  }

  template <class Table>
  __device__ static float look_up(const Table& table, int /*member*/, const float* x) {
    const float inside = fminf(fmaxf(x[0], 0), 1);
    int i = 0;
    // A fixed number of steps, which the compiler unrolls.
#pragma unroll
    for (int left = Knots - 1; left > 1; left -= left / 2) i += table[i + left / 2] <= inside ? left / 2 : 0;
    const float lower = table[i];
    const float t = __fdividef(inside - lower, table[i + 1] - lower);
    return x[0] == x[0] ? blend(table[Knots + i], table[Knots + i + 1], t) : x[0];
  }
};

/// The first 2^Bits entries of the CRC-32 table.
template <int Bits>
struct Words {
  using Element = u32;
  using Input = int;
  using Sum = u32;
  static constexpr int members = 1;
  static constexpr int inputs = 1;
  static constexpr int size = 1 << Bits;

  __device__ static Input draw(Random& own, Random& /*of_warp*/) { return own.word() >> (32 - Bits); }

  static std::vector<u32> data() {
    std::vector<u32> words;
    for (u32 i = 0; i < size; ++i) {
      u32 word = i;
      for (int bit = 0; bit < 8; ++bit) word = word >> 1 ^ (word % 2 == 1 ? 0xedb88320u : 0);
      words.push_back(word);
    }
    return words;
  }

  template <class Table>
  __device__ static u32 look_up(const Table& table, int /*member*/, const int* x) {
    return table[min(max(x[0], 0), size - 1)];
  }
};

}  // namespace warptab::bench
