// What a stream needs beside its table: order, first index, and how a word becomes a number.
//
// These are plain data. A generated header holds them as constants, which the compiler folds away; the command
// line and libwarptab pass the same structs to the same code at run time.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab::detail {

enum class order : u8 { gray, natural };
enum class output : u8 { uniform_double, uniform_float, raw, normal_float, normal_double };
enum class normal_method : u8 { table, curand, acklam };

/// From a word to a uniform number: integer steps, a conversion, then floating-point steps.
/// No integer step overflows the smaller of u32 and u64 that holds the word.
struct mapping {
  enum class operation : u8 {
    shift_right,
    bit_and,
    bit_or,
    add_integer,
    to_float,
    to_double,
    add,
    multiply,
    divide,
    minimum,
    maximum,
    multiply_add,
  };
  struct step {
    operation what = operation::shift_right;
    u64 integer = 0;
    /// Exact in the type that the step works in.
    double real = 0;
    /// The second operand of multiply_add, which rounds once.
    double addend = 0;
  };
  static constexpr int max_steps = 8;

  /// No steps means `truncate`: as many leading bits as the type holds, into [0, 1).
  int size;
  step steps[max_steps];
};

struct convention {
  /// Bit `bits - 1` of a word has weight 1/2.
  int bits;
  detail::order order;
  /// Position p of the stream is index p + first_index.
  u64 first_index;
  /// The last index that the table determines: 2^columns - 1, or less for a recovered table.
  u64 last_index;
  detail::output output;
  normal_method normal;
  /// Some libraries map to float and to double in different ways.
  mapping to_float;
  mapping to_double;
  /// The table's first dimension in its source, from 0. Scrambles count from here, so a slice keeps its bits.
  u32 first_dimension = 0;
  /// PyTorch rounds the point at index 0 to float, even where it draws doubles.
  bool float_first_point = false;
  /// The stream of burley.hpp. It has 32 bits and columns, and each dimension's shift is the seed of its scramble.
  bool shuffled = false;
  u32 shuffle_seed = 0;
};

}  // namespace warptab::detail
