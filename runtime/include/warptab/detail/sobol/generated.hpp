// The class behind a generated Sobol header, and the ways in which it reaches its words.
#pragma once

#include <warptab/detail/sobol/stream.hpp>
#include <warptab/warp.hpp>

#ifdef __CUDACC__
/// Never defined. A kernel that could read a dimension which is not in the header fails to compile, with this name.
extern "C" __device__ const void* warptab_needs_stage_or_rdc_for_dimensions_beyond_inline_limit();
#endif

namespace warptab::detail {

#ifdef __CUDACC__
/// Stands for the words that a kernel cannot reach. The optimiser removes the call if the kernel stays in the header.
/// Under -G nothing is removed, so the mistake can show only when the kernel runs.
__device__ inline const void* unreachable_words() {
#ifdef __CUDACC_DEBUG__
  printf("warptab: a kernel needs stage() or -rdc to read the dimensions beyond inline_limit\n");
  __trap();
  return nullptr;
#else
  return warptab_needs_stage_or_rdc_for_dimensions_beyond_inline_limit();
#endif
}
#endif

template <class Word, u32 Size>
struct alignas(16) word_array {
  Word at[Size];
};

/// A generated descriptor derives from this, and states what differs. It always has word_type, dimensions, columns,
/// convention, and `directions`: the words of its first `header_dimensions`, in rows of `header_stride`.
struct sobol_defaults {
  static constexpr detail::randomisation randomisation = {};
  /// It has `shifts`, for the dimensions in the header.
  static constexpr bool shifted = false;
  /// Kernels read in_device_memory(), and not `directions`.
  static constexpr bool declared = false;
  /// stage() copies the words to shared memory.
  static constexpr bool staged = false;
  /// The device array is the program's to fill, and every row is a dimension. Otherwise a row is a column.
  static constexpr bool uploaded = false;
  /// NAME.cu holds all of the table, in rows of this length, with any shifts after them. It is read through
  /// whole_on_host, whole_on_device() and whole_in_kernel().
  static constexpr u32 whole_stride = 0;
};

/// What does not depend on where a generated table's words are.
template <class Data, int Dimensions, int WarpSize>
struct table_facts {
  static_assert(Dimensions >= 1 && Dimensions <= Data::dimensions,
                "warptab: Dimensions is from 1 to the manifest's dimensions");
  static_assert(WarpSize >= 4 && WarpSize <= 64 && (WarpSize & (WarpSize - 1)) == 0,
                "warptab: WarpSize is 4, 8, 16, 32 or 64");

  using word_type = typename Data::word_type;
  using index_type = conditional<(Data::columns <= 32), u32, u64>;
  using scramble_type = fixed_scramble<Data::randomisation.kind>;
  static constexpr int warp_size = WarpSize;
  static constexpr int fixed_dimensions = Dimensions;
  static constexpr bool in_header = Dimensions <= Data::header_dimensions;
  static constexpr bool is_known = in_header && !Data::uploaded;
  using descriptor = Data;

  WARPTAB_HOST_DEVICE static constexpr u32 dimensions() { return Dimensions; }
  WARPTAB_HOST_DEVICE static constexpr int columns() { return Data::columns; }
  WARPTAB_HOST_DEVICE static const convention& rules() {
    static constexpr convention copy = Data::convention;
    return copy;
  }
  WARPTAB_HOST_DEVICE static detail::randomisation randomisation() {
    constexpr detail::randomisation copy = Data::randomisation;
    return copy;
  }
  WARPTAB_HOST_DEVICE static constexpr u32 place(u32 dimension, int column, u32 stride) {
    return Data::uploaded ? dimension * stride + column : column * stride + dimension;
  }
};

// Device code can index a constexpr array at run time only if it is a static variable of a function. A constant
// index still folds to the word itself.

template <class Data>
WARPTAB_HOST_DEVICE const auto* embedded_directions() {
#ifdef __CUDA_ARCH__
  static constexpr auto copy = Data::directions;
  return copy.at;
#else
  return Data::directions.at;
#endif
}

template <class Data>
WARPTAB_HOST_DEVICE const auto* embedded_shifts() {
  static constexpr auto copy = Data::shifts;
  return copy.at;
}

/// A generated table in memory that `words` points to, in rows of `Stride`.
template <class Data, int Dimensions, int WarpSize, u32 Stride>
struct pointed_table : table_facts<Data, Dimensions, WarpSize> {
  using facts = table_facts<Data, Dimensions, WarpSize>;
  using typename facts::word_type;

  const word_type* words;
  /// Needed only for dimensions beyond the header.
  const word_type* shifts;

  WARPTAB_HOST_DEVICE const word_type* address(u32 dimension, int column) const {
    return words + facts::place(dimension, column, Stride);
  }
  WARPTAB_HOST_DEVICE word_type direction(u32 dimension, int column) const {
    check_upload();
    return *address(dimension, column);
  }
  /// An array that nobody has filled would give a stream of zeros.
  WARPTAB_HOST_DEVICE void check_upload() const {
#ifdef __CUDA_ARCH__
    constexpr bool shows_upload = Data::uploaded && Data::directions.at[0] != 0;
    if (shows_upload && words[0] == 0) __trap();
#endif
  }
  WARPTAB_HOST_DEVICE static word_type known_direction(u32 dimension, int column) {
    return embedded_directions<Data>()[facts::place(dimension, column, Data::header_stride)];
  }
  WARPTAB_HOST_DEVICE word_type shift([[maybe_unused]] u32 dimension) const {
    if constexpr (!Data::shifted) {
      return 0;
    } else {
      return (facts::in_header ? embedded_shifts<Data>() : shifts)[dimension];
    }
  }
};

/// A table that stage() may have left in global memory, where its rows have another length.
template <class Data, int Dimensions, int WarpSize>
struct movable_table : pointed_table<Data, Dimensions, WarpSize, 0> {
  using word_type = typename Data::word_type;

  u32 stride;

  WARPTAB_HOST_DEVICE const word_type* address(u32 dimension, int column) const {
    return this->words + this->place(dimension, column, stride);
  }
  WARPTAB_HOST_DEVICE word_type direction(u32 dimension, int column) const {
    this->check_upload();
    return *address(dimension, column);
  }
};

/// A generated table that finds its own words: those of the header or of NAME.cu, on the host or on the device.
/// `Declared` is whether kernels read the device array that the header declares.
template <class Data, int Dimensions, int WarpSize, bool Declared = Data::declared>
struct placed_table : table_facts<Data, Dimensions, WarpSize> {
  using facts = table_facts<Data, Dimensions, WarpSize>;
  using typename facts::word_type;
  static constexpr u32 stride = facts::in_header ? Data::header_stride : Data::whole_stride;
  using pointed = pointed_table<Data, Dimensions, WarpSize, stride>;
  /// Without -rdc, a kernel can still read the leading dimensions of a large table.
#if defined(__CUDA_ARCH__) && !defined(__CUDACC_RDC__)
  static constexpr bool splits = !facts::in_header && !Data::uploaded;
#else
  static constexpr bool splits = false;
#endif

  WARPTAB_HOST_DEVICE static const word_type* address(u32 dimension, int column) {
    return here().address(dimension, column);
  }
  WARPTAB_HOST_DEVICE static word_type direction(u32 dimension, int column) {
    if constexpr (splits) {
      if (dimension < Data::header_dimensions) return known_direction(dimension, column);
    }
    return here().direction(dimension, column);
  }
  WARPTAB_HOST_DEVICE static word_type known_direction(u32 dimension, int column) {
    return pointed::known_direction(dimension, column);
  }
  WARPTAB_HOST_DEVICE static word_type shift([[maybe_unused]] u32 dimension) {
    if constexpr (!Data::shifted) {
      return 0;
    } else {
      if (facts::in_header || (splits && dimension < Data::header_dimensions))
        return embedded_shifts<Data>()[dimension];
      return here().shift(dimension);
    }
  }

  /// The table over NAME.cu's words, or over a copy of them.
  WARPTAB_HOST_DEVICE static pointed over(const void* whole) {
    const auto* words = static_cast<const word_type*>(whole);
    constexpr u32 rows = Data::uploaded ? Data::dimensions : Data::columns;
    return {{}, words, Data::shifted && !facts::in_header ? words + rows * stride : nullptr};
  }

  /// The table as the calling side sees it.
  WARPTAB_HOST_DEVICE static pointed here() {
#ifdef __CUDA_ARCH__
    if constexpr (Data::uploaded) {
      if constexpr (Data::shifted && !facts::in_header) {
        return {{}, Data::in_device_memory(), over(Data::whole_in_kernel()).shifts};
      } else {
        return {{}, Data::in_device_memory(), nullptr};
      }
    } else if constexpr (!facts::in_header) {
      return over(Data::whole_in_kernel());
    } else if constexpr (Declared) {
      return over(Data::in_device_memory());
    } else {
      return over(embedded_directions<Data>());
    }
#else
    if constexpr (facts::in_header) {
      return over(embedded_directions<Data>());
    } else {
      return over(Data::whole_on_host);
    }
#endif
  }

#ifndef __CUDACC_RTC__
  /// The same stream as run-time data, in host memory.
  static sobol_view<word_type> view() {
    const pointed table = here();
    const word_type* shifts = table.shifts;
    if constexpr (Data::shifted && facts::in_header) shifts = Data::shifts.at;
    return {
        { table.words,
          facts::place(1, 0, stride),
          facts::place(0, 1, stride),
          Dimensions,
          Data::columns,
          shifts,
          Data::convention,
          Data::randomisation }};
  }
#endif

  /// The table as the host finds it on the current device, for a kernel that cannot find it alone.
#if defined(__CUDACC_RTC__)
  __device__ static pointed device_view();
#elif defined(__CUDACC__)
  WARPTAB_HIDDEN static pointed device_view() {
    pointed table{};
    if constexpr (!facts::in_header) table = over(Data::whole_on_device());
    if constexpr (Data::uploaded) table.words = static_cast<const word_type*>(Data::uploaded_on_device());
    return table;
  }
#endif
};

/// The first `Dimensions` dimensions of a generated table. It is empty: call its members on the type, on the host or
/// on the device. Positions and dimensions count from 0, and one past the end is an error or a trap.
template <class Data, int Dimensions, int WarpSize>
class sobol_table : public placed_table<Data, Dimensions, WarpSize> {
  using placed = placed_table<Data, Dimensions, WarpSize>;
  using pointed = typename placed::pointed;
  using stream = sobol_stream<placed>;
  static constexpr output kind = Data::convention.output;
  static constexpr u32 staged_stride = Data::uploaded ? Data::columns : padded_row(Dimensions);

 public:
  using typename placed::word_type;
  /// What the manifest's `output` asks for.
  using value_type =
      conditional<kind == output::raw, word_type,
                  conditional<kind == output::uniform_float || kind == output::normal_float, float, double>>;
  static constexpr u64 last_position = Data::convention.last_index - Data::convention.first_index;

  template <class Dimension>
  WARPTAB_HOST_DEVICE static word_type word(u64 position, Dimension dimension) {
    return stream{}.word(position, dimension);
  }
  template <class Real, class Dimension>
  WARPTAB_HOST_DEVICE static Real uniform(u64 position, Dimension dimension) {
    return stream{}.template uniform<Real>(position, dimension);
  }
  template <class Real, class Dimension>
  WARPTAB_HOST_DEVICE static Real normal(u64 position, Dimension dimension) {
    return stream{}.template normal<Real>(position, dimension);
  }
  template <class Dimension>
  WARPTAB_HOST_DEVICE static value_type value(u64 position, Dimension dimension) {
    if constexpr (kind == output::uniform_double) {
      return uniform<double>(position, dimension);
    } else {
      return converted<value_type, is_normal(kind)>(placed{}, word(position, dimension));
    }
  }

  /// See sobol_stream::scrambled.
  WARPTAB_HOST_DEVICE static auto scrambled(scramble how, u64 seed) { return stream{}.scrambled(how, seed); }
  template <scramble How>
  WARPTAB_HOST_DEVICE static auto scrambled(u64 seed) {
    return stream{}.template scrambled<How>(seed);
  }

  // For warptab::tables and warptab::launch.

  static constexpr u32 shared_bytes =
      Data::staged ? (Data::uploaded ? Dimensions : Data::columns) * staged_stride * sizeof(word_type) : 0;

  WARPTAB_HOST_DEVICE static void copy_to_shared(const pointed& from_host, unsigned char* shared) {
    const auto source = unstaged(from_host);
    for (u32 i = thread_grid::thread(); Data::staged && i < Dimensions * Data::columns;
         i += thread_grid::block_size()) {
      const u32 dimension = i % Dimensions;
      const int column = i / Dimensions;
      reinterpret_cast<word_type*>(shared)[placed::place(dimension, column, staged_stride)] =
          source.direction(dimension, column);
    }
  }

  /// Gives a sobol_stream, which reads global memory unless copy_to_shared has `staged` the words.
  WARPTAB_HOST_DEVICE static auto attach(const pointed& from_host, [[maybe_unused]] unsigned char* shared,
                                         [[maybe_unused]] bool staged = true) {
    if constexpr (Data::staged) {
      const auto* words = reinterpret_cast<const word_type*>(shared);
      if (!staged) words = unstaged(from_host).address(0, 0);
      return sobol_stream<movable_table<Data, Dimensions, WarpSize>>{
          {{{}, words, from_host.shifts}, staged ? staged_stride : placed::stride}};
    } else {
      return unstaged(from_host);
    }
  }

 private:
  WARPTAB_HOST_DEVICE static auto unstaged([[maybe_unused]] const pointed& from_host) {
    if constexpr (placed::in_header) {
      return stream{};
    } else {
      return sobol_stream<pointed>{from_host};
    }
  }
};

}  // namespace warptab::detail
