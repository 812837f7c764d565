// Any coordinate of a Sobol stream, by position and dimension.
//
// The algorithms take a table as any type with these members, static or not:
//
//   word_type                 u32 or u64
//   dimensions(), columns()   its size
//   direction(d, k)           direction number k of dimension d, both counted from 0
//   address(d, k)             where that is; only fills ask
//   shift(d)                  the table's own digital shift
//   rules()                   its convention
//   randomisation()           the scramble that follows
//   scramble_type             a fixed_scramble if that is known from the type, or else scramble
//   warp_size                 the WarpSize of kernels that read it
//   index_type                u32 or u64, with a bit for each column
//   fixed_dimensions          dimensions() if that is a compile-time constant, or else 0
//   descriptor                the generated struct, if fixed_dimensions is not 0
//   is_known                  whether the compiler can see the words, through known_direction(d, k)
#pragma once

#include <warptab/detail/sobol/burley.hpp>
#include <warptab/detail/sobol/normal.hpp>
#include <warptab/detail/sobol/scramble.hpp>
#include <warptab/static_for.hpp>

namespace warptab {

/// The positions from `first` to `first + count - 1`. A number alone is a count from position 0.
struct range {
  u64 first = 0;
  u64 count = 0;

  range() = default;
  WARPTAB_HOST_DEVICE constexpr range(u64 points) : count(points) {}
  template <class First, class Count>
  WARPTAB_HOST_DEVICE constexpr range(First from, Count points)
      : first(static_cast<u64>(from)), count(static_cast<u64>(points)) {}
};

namespace detail {

struct randomisation {
  scramble kind = scramble::none;
  u64 seed = 0;
};

/// The length of a column's row, so that each row starts where a 16-byte load can.
WARPTAB_HOST_DEVICE constexpr u32 padded_row(u32 dimensions) { return (dimensions + 3) / 4 * 4; }

WARPTAB_HOST_DEVICE constexpr int log2_of(int power_of_two) {
  int exponent = 0;
  while (power_of_two >> exponent > 1) ++exponent;
  return exponent;
}

/// `word` must not be 0.
template <class Word>
WARPTAB_HOST_DEVICE int lowest_bit(Word word) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof word == 4) return __clz(__brev(word));
  return __ffsll(word) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

/// Has a bit for each direction number in the point at `index`. It is linear: code(i ^ j) is code(i) ^ code(j).
template <class Index>
WARPTAB_HOST_DEVICE constexpr Index index_code(Index index, order sequence) {
  return sequence == order::gray ? index ^ index >> 1 : index;
}

/// The index of the first of `points`, which must all lie in the table.
WARPTAB_HOST_DEVICE u64 checked_index(const convention& rules, range points) {
  const u64 last = rules.last_index - rules.first_index;
  if (points.count == 1) {
    require(points.first <= last, status::out_of_range, "position %llu is past the table's last, %llu", points.first,
            last);
  } else if (points.count > 1) {
    require(points.first <= last && points.count - 1 <= last - points.first, status::out_of_range,
            "%llu points from position %llu go past the table's last position, %llu", points.count, points.first, last);
  }
  return points.first + rules.first_index;
}

// Each check of a caller's types gives one error. The callers then compile nothing that would give a second.

template <class Table, class = void>
inline constexpr bool is_sobol = false;
template <class Table>
inline constexpr bool is_sobol<Table, decltype(void(Table::fixed_dimensions))> = true;

template <class Table>
struct expect_sobol {
  static_assert(is_sobol<Table>, "warptab: this call takes a Sobol table, such as paths<16>, and no other type");
};

template <class T>
inline constexpr bool is_real = is_same<T, float> || is_same<T, double>;

template <class Real>
struct expect_real {
  static_assert(is_real<Real>, "warptab: uniforms and normals are float or double; for integers, take the words");
};

template <class Law, class = void>
inline constexpr bool is_distribution = false;
template <class Law>
inline constexpr bool is_distribution<Law, typename Law::is_quantile_function> = true;

template <class Law>
struct expect_distribution {
  static_assert(is_distribution<Law>, "warptab: draw takes a table that has a distribution key, and no other type");
};

template <int Dimensions>
struct refuse_dimension {
  static_assert(Dimensions < 0, "warptab: a constant dimension, counted from 0, is past the table's last");
};

template <class Table>
WARPTAB_HOST_DEVICE u32 checked_dimension(const Table& table, u64 dimension) {
  require(dimension < table.dimensions(), status::out_of_range,
          "dimension %llu, counted from 0, is past the table's %llu dimensions", dimension, table.dimensions());
  return static_cast<u32>(dimension);
}

template <class Table, int Dimension>
WARPTAB_HOST_DEVICE u32 checked_dimension(const Table& table, constant<Dimension>) {
  if constexpr (Table::fixed_dimensions == 0) {
    return checked_dimension(table, static_cast<u64>(Dimension));
  } else {
    if constexpr (Dimension < 0 || Dimension >= Table::fixed_dimensions)
      static_cast<void>(refuse_dimension<Table::fixed_dimensions>{});
    return Dimension;
  }
}

/// The XOR of the direction numbers that `code` selects.
template <class Table, class Code>
WARPTAB_HOST_DEVICE typename Table::word_type combine(const Table& table, u32 dimension, Code code) {
  typename Table::word_type word = 0;
  for (; code != 0; code &= code - 1) word ^= table.direction(dimension, lowest_bit(code));
  return word;
}

/// The same, for lanes with unrelated codes: all of them read the same word at each step.
template <class Table, class Code>
WARPTAB_HOST_DEVICE typename Table::word_type combine_in_step(const Table& table, u32 dimension, Code code) {
#ifdef __CUDA_ARCH__
  typename Table::word_type word = 0;
  WARPTAB_UNROLL
  for (int column = 0; column < 8 * static_cast<int>(sizeof code); ++column) {
    if (column % 8 == 0 && (column >= table.columns() || code >> column == 0)) break;
    if (column < table.columns() && (code >> column & 1) != 0) word ^= table.direction(dimension, column);
  }
  return word;
#else
  return combine(table, dimension, code);
#endif
}

/// False where a table's type rules out a shuffled stream, so that other tables compile none of its code.
template <class Table>
WARPTAB_HOST_DEVICE constexpr bool may_be_shuffled() {
  if constexpr (Table::fixed_dimensions == 0) {
    return true;
  } else {
    return Table::descriptor::convention.shuffled;
  }
}

/// A word of a shuffled stream, before any scramble that is chosen at run time.
template <class Table>
WARPTAB_HOST_DEVICE typename Table::word_type shuffled_word(const Table& table, u32 dimension, u64 index) {
  const u32 code = shuffled_index(static_cast<u32>(index), table.rules().shuffle_seed);
  const auto word = static_cast<u32>(combine_in_step(table, dimension, code));
  return burley_scrambled(word, static_cast<u32>(table.shift(dimension)));
}

/// The scramble of one dimension. A word is finish(linear(x) ^ offset()), where x is the table's shifted word, so
/// a loop over points can scramble the direction numbers once and be left with finish() alone.
template <class Word>
class dimension_scramble {
 public:
  template <class Table>
  WARPTAB_HOST_DEVICE dimension_scramble(const Table& table, u32 dimension)
      : keys_(table.randomisation().seed, table.rules().first_dimension + dimension),
        kind_(table.randomisation().kind),
        bits_(table.rules().bits) {}

  template <class W>
  WARPTAB_HOST_DEVICE W linear(W word) const {
    return kind_ == scramble::lms ? keys_.linear(word, bits_) : word;
  }
  /// Words that are scrambled together share the making of the matrix.
  template <int Count>
  WARPTAB_HOST_DEVICE void make_linear(Word (&words)[Count]) const {
    if (kind_ != scramble::lms) return;
    WARPTAB_UNROLL
    for (Word& word : words) word = keys_.linear(word, bits_);
  }
  WARPTAB_HOST_DEVICE Word offset() const {
    return kind_ == scramble::shift || kind_ == scramble::lms ? keys_.shift<Word>(bits_) : 0;
  }
  WARPTAB_HOST_DEVICE Word finish(Word word) const { return kind_ == scramble::owen ? keys_.owen(word, bits_) : word; }
  WARPTAB_HOST_DEVICE owen_keys<Word> keys() const { return keys_.keys<Word>(); }
  WARPTAB_HOST_DEVICE Word operator()(Word word) const { return finish(linear(word) ^ offset()); }

 private:
  scrambler keys_;
  scramble kind_;
  int bits_;
};

template <scramble Kind>
struct fixed_scramble {
  WARPTAB_HOST_DEVICE constexpr operator scramble() const { return Kind; }
};

template <class Table, scramble Kind>
inline constexpr bool has_scramble = is_same<typename Table::scramble_type, fixed_scramble<Kind>>;

template <class Table, scramble Kind>
inline constexpr bool may_have_scramble = has_scramble<Table, Kind> || is_same<typename Table::scramble_type, scramble>;

/// Whether a table's seed is chosen at run time.
template <class Table, class = u64>
inline constexpr bool has_seed = false;
template <class Table>
inline constexpr bool has_seed<Table, decltype(Table::seed)> = true;

WARPTAB_HOST_DEVICE constexpr bool is_normal(output kind) {
  return kind == output::normal_float || kind == output::normal_double;
}

/// A table whose seed is chosen at run time. `Kind` is a scramble, or a fixed_scramble.
template <class Table, class Kind>
struct rescrambled : Table {
  using scramble_type = Kind;

  Kind kind;
  u64 seed;
  WARPTAB_HOST_DEVICE detail::randomisation randomisation() const { return {kind, seed}; }

#ifndef __CUDACC_RTC__
  auto view() const {
    auto arrays = Table::view();
    arrays.chosen = randomisation();
    return arrays;
  }
#endif
};

// nvcc inlines before it folds constants, so a kernel that reads hundreds of coordinates would compile every scramble,
// mapping and normal hundreds of times. These leave out what a table's type rules out.

/// The table's scramble of one of its shifted words.
template <class Table, class Word>
WARPTAB_HOST_DEVICE Word scrambled_word([[maybe_unused]] const Table& table, [[maybe_unused]] u32 dimension,
                                        Word word) {
  if constexpr (has_scramble<Table, scramble::none>) {
    return word;
  } else if constexpr (has_scramble<Table, scramble::owen>) {
    return dimension_scramble<Word>(table, dimension).finish(word);
  } else if constexpr (has_scramble<Table, scramble::shift>) {
    return word ^ dimension_scramble<Word>(table, dimension).offset();
  } else {
    return dimension_scramble<Word>(table, dimension)(word);
  }
}

/// The word at index 0, with any run-time shift, which then costs a loop over points nothing.
template <class Table>
WARPTAB_HOST_DEVICE typename Table::word_type origin(const Table& table, u32 dimension) {
  const typename Table::word_type word = table.shift(dimension);
  if constexpr (may_have_scramble<Table, scramble::shift>) {
    if (table.randomisation().kind == scramble::shift) return scrambled_word(table, dimension, word);
  }
  return word;
}

template <class Real, class Table, class Word>
WARPTAB_HOST_DEVICE Real uniform_of(const Table& table, Word word) {
  if constexpr (!is_real<Real>) {
    static_cast<void>(expect_real<Real>{});
    return {};
  } else if constexpr (Table::fixed_dimensions == 0) {
    return to_uniform<Real>(word, table.rules());
  } else {
    return mapped<Real>(word, table.rules().bits, fixed_mapping<typename Table::descriptor, Real>{});
  }
}

/// The same for a word of the point at `index`.
template <class Real, class Table, class Word>
WARPTAB_HOST_DEVICE Real uniform_of(const Table& table, u64 index, Word word) {
  return at_index(index, uniform_of<Real>(table, word), table.rules());
}

template <class Real, class Table, class Word, class Records = normal_records<Real>>
WARPTAB_HOST_DEVICE Real normal_of(const Table& table, Word word, const Records& records = {}) {
  if constexpr (!is_real<Real>) {
    static_cast<void>(expect_real<Real>{});
    return {};
  } else if constexpr (Table::fixed_dimensions == 0) {
    return to_normal<Real>(word, table.rules(), records);
  } else {
    return normal_by<Real, Table::descriptor::convention.normal>(word, table.rules(), records);
  }
}

/// A word as a buffer or a caller wants it: itself in an integer type, or else a uniform or a normal number.
template <class T, bool Normal, class Table, class Word>
WARPTAB_HOST_DEVICE T converted([[maybe_unused]] const Table& table, Word word) {
  if constexpr (!is_real<T>) {
    return static_cast<T>(word);
  } else if constexpr (Normal) {
    return normal_of<T>(table, word);
  } else {
    return uniform_of<T>(table, word);
  }
}

/// A table with its accessors, for host and device. Positions and dimensions count from 0. One past the table's end
/// is an error on the host and a trap on the device.
template <class Table>
struct sobol_stream : Table {
  using word_type = typename Table::word_type;

  /// Costs a load and an XOR for each bit of the index.
  template <class Dimension>
  WARPTAB_HOST_DEVICE word_type word(u64 position, Dimension dimension) const {
    const auto& rules = this->rules();
    const u32 d = checked_dimension(*this, dimension);
    const auto index = static_cast<typename Table::index_type>(checked_index(rules, {position, 1}));
    if constexpr (may_be_shuffled<Table>()) {
      if (rules.shuffled) return scrambled_word(*this, d, shuffled_word(*this, d, index));
    }
    const word_type plain = combine_in_step(*this, d, index_code(index, rules.order));
    return scrambled_word(*this, d, plain ^ this->shift(d));
  }

  template <class Real, class Dimension>
  WARPTAB_HOST_DEVICE Real uniform(u64 position, Dimension dimension) const {
    return uniform_of<Real>(*this, position + this->rules().first_index, word(position, dimension));
  }

  template <class Real, class Dimension>
  WARPTAB_HOST_DEVICE Real normal(u64 position, Dimension dimension) const {
    return normal_of<Real>(*this, word(position, dimension));
  }

  /// One replicate: the bits that `scramble` and `seed` would give in the manifest. It replaces an Owen scramble
  /// that the manifest asked for, and follows a shift or a linear scramble, which are part of the table.
  WARPTAB_HOST_DEVICE sobol_stream<rescrambled<Table, scramble>> scrambled(scramble kind, u64 seed) const {
    return {{*this, kind, seed}};
  }

  /// The same with the kind in the type, so that a kernel which takes it as an argument holds no other's code.
  template <scramble Kind>
  WARPTAB_HOST_DEVICE sobol_stream<rescrambled<Table, fixed_scramble<Kind>>> scrambled(u64 seed) const {
    return {{*this, {}, seed}};
  }
};

/// A table that is known only at run time. It owns nothing.
template <class Word>
struct sobol_arrays {
  using word_type = Word;
  using index_type = u64;
  using scramble_type = scramble;
  static constexpr int warp_size = 32;
  static constexpr int fixed_dimensions = 0;
  static constexpr bool is_known = false;

  /// Direction number k of dimension d is directions[d * dimension_stride + k * column_stride].
  const Word* directions;
  u32 dimension_stride;
  u32 column_stride;
  u32 dimension_count;
  int column_count;
  /// A word for each dimension, or null.
  const Word* shifts;
  detail::convention convention;
  detail::randomisation chosen;

  WARPTAB_HOST_DEVICE u32 dimensions() const { return dimension_count; }
  WARPTAB_HOST_DEVICE int columns() const { return column_count; }
  WARPTAB_HOST_DEVICE const Word* address(u32 dimension, int column) const {
    return directions + (dimension * dimension_stride + column * column_stride);
  }
  WARPTAB_HOST_DEVICE Word direction(u32 dimension, int column) const { return *address(dimension, column); }
  WARPTAB_HOST_DEVICE Word shift(u32 dimension) const { return shifts != nullptr ? shifts[dimension] : 0; }
  WARPTAB_HOST_DEVICE const detail::convention& rules() const { return convention; }
  WARPTAB_HOST_DEVICE detail::randomisation randomisation() const { return chosen; }
  WARPTAB_HOST_DEVICE sobol_stream<sobol_arrays> view() const { return {*this}; }
};

}  // namespace detail

/// A stream as run-time data, which a generated table's view() gives. It owns nothing.
template <class Word>
using sobol_view = detail::sobol_stream<detail::sobol_arrays<Word>>;

}  // namespace warptab
