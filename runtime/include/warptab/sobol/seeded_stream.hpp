// SciPy's and PyTorch's scrambled streams, from a seed that is known only at run time.
#pragma once

#include <memory>
#include <vector>
#include <warptab/detail/sobol/library_scramble.hpp>
#include <warptab/detail/sobol/stream.hpp>

#ifdef __CUDACC__
#include <warptab/detail/sobol/fill.cuh>
#include <warptab/detail/stream_buffer.cuh>
#endif

namespace warptab {

using detail::library_seed;

namespace detail {

/// Whether these are the conventions of `like = "scipy"` or `like = "pytorch"`.
constexpr bool is_like_scipy(const convention& rules) {
  const mapping& steps = rules.to_double;
  return rules.order == order::gray && rules.first_index == 0 && rules.first_dimension == 0 && steps.size == 2 &&
         steps.steps[0].what == mapping::operation::to_double && steps.steps[1].what == mapping::operation::multiply &&
         steps.steps[1].real * static_cast<double>(u64{1} << (rules.bits - 1)) == 0.5;
}

/// A scrambled table in host memory, which a fill on the GPU copies there first.
template <class Word>
class seeded_words {
 public:
  using word_type = Word;
  static constexpr int fixed_dimensions = 0;

  seeded_words(const sobol_view<Word>& table, library_seed library, u64 seed, u64 dimensions)
      : rules_(table.rules()), columns_(table.columns()), dimensions_(static_cast<u32>(dimensions)) {
    require(is_like_scipy(rules_) && table.shifts == nullptr && table.chosen.kind == scramble::none,
            status::invalid_argument,
            "a library's seed needs a table with like = \"scipy\" or \"pytorch\", and no seed or scramble of its own");
    require(library != library_seed::pytorch || rules_.bits == 30, status::invalid_argument,
            "PyTorch's words have 30 bits, and this table's have %llu", rules_.bits);
    require(dimensions >= 1 && dimensions <= table.dimensions(), status::out_of_range,
            "cannot take %llu dimensions: the table has %llu", dimensions, table.dimensions());
    rules_.float_first_point = library == library_seed::pytorch;
    std::vector<Word> words(first_shift() + dimensions_);
    for (u64 i = 0; i < first_shift(); ++i) words[i] = table.direction(i / columns_, i % columns_);
    scramble_like(library, seed, rules_.bits, dimensions_, columns_, words.data(), words.data() + first_shift());
    words_ = std::make_shared<const std::vector<Word>>(std::move(words));
  }

  u32 dimensions() const { return dimensions_; }
  const convention& rules() const { return rules_; }
  /// For random access. It lasts as long as this object.
  sobol_view<Word> view() const { return {over(words_->data())}; }

  /// Each dimension's direction numbers, and then every shift.
  const std::vector<Word>& words() const { return *words_; }
  /// The stream over a copy of words().
  sobol_arrays<Word> over(const Word* copy) const {
    return {copy, static_cast<u32>(columns_), 1, dimensions_, columns_, copy + first_shift(), rules_, {}};
  }

 private:
  u64 first_shift() const { return u64{dimensions_} * columns_; }

  convention rules_;
  int columns_;
  u32 dimensions_;
  std::shared_ptr<const std::vector<Word>> words_;
};

/// The same, where the table is a generated one. Kernels then know its conventions, and are smaller and faster.
template <class Table>
struct seeded_table : seeded_words<typename Table::word_type> {
  using descriptor = typename Table::descriptor;
  static constexpr int fixed_dimensions = Table::fixed_dimensions;

  /// What a kernel reads.
  struct arrays : sobol_arrays<typename Table::word_type> {
    using descriptor = typename Table::descriptor;
    using index_type = typename Table::index_type;
    static constexpr int fixed_dimensions = Table::fixed_dimensions;

    WARPTAB_HOST_DEVICE static constexpr int columns() { return Table::columns(); }
    WARPTAB_HOST_DEVICE static const detail::convention& rules() { return Table::rules(); }
    WARPTAB_HOST_DEVICE static detail::randomisation randomisation() { return {}; }
  };
};

#ifdef __CUDACC__
template <class Converter, class Arrays, class Word, class T>
WARPTAB_HIDDEN void copy_and_fill(const seeded_words<Word>& table, T* buffer, const fill_shape& shape,
                                  cudaStream_t stream) {
  const std::vector<Word>& words = table.words();
  const stream_buffer memory(words.size() * sizeof(Word), stream, "a fill from a library's seed");
  launch_fill<Converter>(Arrays{table.over(memory.upload(words.data(), words.size()))}, buffer, shape, stream);
}

template <class Converter, class Word, class T>
WARPTAB_HIDDEN void start_fill(const seeded_words<Word>& table, T* buffer, const fill_shape& shape,
                               cudaStream_t stream) {
  copy_and_fill<Converter, sobol_arrays<Word>>(table, buffer, shape, stream);
}

template <class Converter, class Table, class T>
WARPTAB_HIDDEN void start_fill(const seeded_table<Table>& table, T* buffer, const fill_shape& shape,
                               cudaStream_t stream) {
  copy_and_fill<Converter, typename seeded_table<Table>::arrays>(table, buffer, shape, stream);
}
#endif

}  // namespace detail

/// The stream that `seed` or `rng` would give in the manifest of a table with like = "scipy" or like = "pytorch".
/// Fills on the CPU and the GPU take it in place of the table. `dimensions` must be that of the library's engine, since
/// a stream of 8 dimensions is no slice of one of 64; 0 means all of the table's.
template <class Table>
auto seeded_stream(const Table& table, library_seed library, u64 seed, u64 dimensions = 0) {
  if constexpr (detail::is_sobol<Table>) {
    const detail::seeded_words<typename Table::word_type> words(table.view(), library, seed,
                                                                dimensions != 0 ? dimensions : table.dimensions());
    if constexpr (Table::fixed_dimensions == 0) {
      return words;
    } else {
      return detail::seeded_table<Table>{words};
    }
  } else {
    static_cast<void>(detail::expect_sobol<Table>{});
    return detail::seeded_words<u32>({}, library, seed, dimensions);
  }
}

}  // namespace warptab
