// Where a generated table's records come from, for each storage.
//
// A Form is the struct of a generated header. It derives from form_defaults, and adds `real`, `value_type`,
// `describe()` and `data`.
#pragma once

#include <warptab/lut/loads.hpp>
#include <warptab/lut/view.hpp>
#include <warptab/warp.hpp>

namespace warptab::lookup {

/// In the order of the `storage` key, and then a texture that interpolates by itself.
enum class storage { constant_expression, constant, global, shared, warp, texture, filtered };

struct form_defaults {
  static constexpr lookup::storage held_in = storage::global;
  static constexpr int warp_size = 32;
  /// NAME.cu holds the data, and `on_device()` finds it for the host.
  static constexpr bool linked = false;
  /// Kernels find the data by `in_device_memory()`.
  static constexpr bool declared = false;
  /// Kernels find the values, which the program has copied to the device, by `uploaded_values()`.
  static constexpr bool uploaded = false;
};

template <class Form>
WARPTAB_HOST_DEVICE const shape& shape_of() {
  static constexpr shape description = Form::describe();
  return description;
}

/// The data, on the side that the calling code runs on.
template <class Form>
WARPTAB_HOST_DEVICE const void* data_of() {
#ifdef __CUDA_ARCH__
  if constexpr (Form::declared) {
    return Form::in_device_memory();
  } else {
    // A kernel may index a constexpr array only if it is a static variable of device code.
    static constexpr auto copy = Form::data;
    return &copy;
  }
#else
  return &Form::data;
#endif
}

/// What a kernel cannot find alone. Most tables need none of it, and take no room among the kernel's arguments.
template <bool Needed>
struct handles {
  const void* data;
  u64 texture;
};
template <>
struct handles<false> {};

template <class Form>
inline constexpr bool needs_handles = Form::linked || Form::held_in >= storage::texture;

template <class Form, bool Attached>
class form_memory;

template <class Form, bool Attached>
struct features_of<form_memory<Form, Attached>> {
  static constexpr features value = features_in(Form::describe());
};

/// Reads a form's data. Before stage() has attached it, that is from constant or global memory.
///
/// In shared memory an array lies as [chunk of the record][record][copy], and a thread reads the copy
/// `thread % copies`. The banks serve 128 bytes at a time, so with that many bytes of copies no two lanes ever meet.
template <class Form, bool Attached>
class form_memory {
 public:
  using view_type = handles<Attached && needs_handles<Form>>;

  form_memory() = default;

  WARPTAB_HOST_DEVICE form_memory(const view_type& view, const unsigned char* shared)
      : view_(view), shared_(address_in_shared(shared)), thread_(warptab::grid::thread()) {
    if constexpr (is<storage::warp>) {
      WARPTAB_UNROLL
      for (u32 k = 0; k < held_words; ++k) {
        held_[k] = word_of_data(exact::at_most<u32>(k * lanes::size + lanes::lane(), sizeof Form::data / 4 - 1));
      }
    }
  }

  WARPTAB_HOST_DEVICE const view_type& view() const { return view_; }

  template <class T, int N>
  WARPTAB_HOST_DEVICE exact::record<T, N> read(const array& from, u32 record, u32 first) const {
    if constexpr (reads_plainly) {
      return plain_memory{base(from)}.read<T, N>(from, record, first);
    } else {
      exact::record<T, N> numbers;
      WARPTAB_UNROLL
      for (u32 i = 0; i < N; ++i) numbers.at[i] = number<T>(from, record, (first + i) * sizeof(T));
      return numbers;
    }
  }

  template <class T>
  WARPTAB_HOST_DEVICE exact::record<T, 2> read_ends(const array& from, u32 lower, u32 upper, u32 k) const {
    if constexpr (reads_globally && sizeof(T) == 4) {
      if (from.width == 1) return global_ends<T>(from, lower, upper);
    }
    const bool swapped = is<storage::shared> && from.alternates() && (lower ^ thread_ / from.copies) % 2 != 0;
    const T first = read<T, 1>(from, swapped ? upper : lower, k).at[0];
    const T second = read<T, 1>(from, swapped ? lower : upper, k).at[0];
    return {{swapped ? second : first, swapped ? first : second}};
  }

  /// This thread's share of the copying of one array.
  WARPTAB_HOST_DEVICE void copy_to_shared(const array& from, unsigned char* shared) const {
    const bool as_it_lies = from.copies == 1 && from.chunks() == 1;
    const u32 slot = as_it_lies ? 16 : from.slot_bytes();
    // A thread fills as many of a chunk's copies as one store can.
    const u32 stored = from.copies * slot < 16 ? from.copies * slot : 16;
    const u32 stores =
        as_it_lies ? from.staged_bytes() / 16 : from.chunks() * from.staged * from.copies * slot / stored;
    const char* source = base(from) + from.offset;
    for (u32 i = thread_; i < stores; i += warptab::grid::block_size()) {
      const u32 place = i / (from.copies * slot / stored);
      const u32 byte = as_it_lies ? 16 * i : place % from.staged * from.record_bytes() + place / from.staged * slot;
      chunk bytes{};
      load_global<may.chunk_sizes | 16>(bytes, source + byte, as_it_lies ? 16 : from.chunk_bytes());
      WARPTAB_UNROLL
      for (u32 word = slot / 4; word < 4; ++word) bytes.word[word] = bytes.word[word - slot / 4];
      store_chunk(shared + from.staged_offset + i * stored, bytes, stored);
    }
  }

 private:
  using lanes = warp<Form::warp_size>;
  static constexpr features may = features_of<form_memory>::value;

  template <storage Storage>
  static constexpr bool is = Attached&& Form::held_in == Storage;
#ifdef __CUDA_ARCH__
  static constexpr bool reads_plainly = Form::held_in <= storage::constant;
#else
  static constexpr bool reads_plainly = !is<storage::shared> && !is<storage::warp>;
#endif
  static constexpr bool reads_globally =
      !reads_plainly && !is<storage::shared> && !is<storage::warp> && !is<storage::texture>;
  static constexpr u32 held_words = is<storage::warp> ? (sizeof Form::data / 4 + lanes::size - 1) / lanes::size : 1;

  /// Where an array's offset counts from. The values come first.
  WARPTAB_HOST_DEVICE const char* base([[maybe_unused]] const array& from) const {
#ifdef __CUDA_ARCH__
    if constexpr (Form::uploaded) {
      if (from.offset == 0) return static_cast<const char*>(Form::uploaded_values());
    }
    if constexpr (Attached && Form::linked) {
      return static_cast<const char*>(view_.data);
    } else
#endif
    {
      return static_cast<const char*>(data_of<Form>());
    }
  }

  WARPTAB_HOST_DEVICE static u32 word_of_data(u32 word) {
    chunk bytes{};
    load_global<4>(bytes, static_cast<const char*>(data_of<Form>()) + 4 * word, 4);
    return bytes.word[0];
  }

  /// Global loads cost by the cache lines that their lanes touch. Half of the lanes find both ends in one aligned
  /// pair, and sit the second load out. Arrays are padded, so the pair is always there.
  template <class T>
  WARPTAB_HOST_DEVICE exact::record<T, 2> global_ends(const array& from, u32 lower, u32 upper) const {
    const char* words = base(from) + from.offset;
    const bool odd = lower % 2 != 0;
    chunk pair{};
    load_global<8>(pair, words + 8 * u64{lower / 2}, 8);
    chunk next{};
    load_global<4>(next, words + 4 * u64{upper}, 4, odd);
    const u32 first = odd ? pair.word[1] : pair.word[0];
    const u32 second = odd ? next.word[0] : upper == lower ? first : pair.word[1];
    return {{detail::bit_cast<T>(first), detail::bit_cast<T>(second)}};
  }

  /// A shuffle needs every lane of the warp, so a warp that has diverged, or is short, reads global memory.
  WARPTAB_HOST_DEVICE u32 word_of_warp(u32 word) const {
    if (!lanes::is_whole()) return word_of_data(word);
    u32 found = lanes::shuffle(held_[0], word);
    WARPTAB_UNROLL
    for (u32 k = 1; k < held_words; ++k)
      found = exact::select(word / lanes::size == k, lanes::shuffle(held_[k], word), found);
    return found;
  }

  /// own + record * row. On a uniform axis the record is a float's bits less a constant. Taking that from `own`
  /// instead, once and out of the compiler's sight, leaves one instruction for each lookup where there were three.
  WARPTAB_HOST_DEVICE static shared_address row_address(shared_address own, [[maybe_unused]] const array& from,
                                                        u32 record, u32 row) {
#ifdef __CUDA_ARCH__
    const grid& records = shape_of<Form>().main;
    u32 bias = 0;
    WARPTAB_UNROLL
    for (int input = 0; input < records.inputs; ++input) {
      if (records.axes[input].spacing == spacing::uniform) bias += exact::floor_bias * records.axes[input].stride;
    }
    if (from.offset == 0 && sizeof(typename Form::real) == 4 && records.method != method::index) {
      own -= bias * row;
      asm("" : "+r"(own));
      record += bias;
    }
#endif
    return own + record * row;
  }

  WARPTAB_HOST_DEVICE chunk load(const array& from, u32 record, u32 which) const {
    const u32 size = from.chunk_bytes();
#ifdef __CUDA_ARCH__
    if constexpr (is<storage::texture>) {
      if (from.offset == 0) return fetch_texel(view_.texture, record * from.chunks() + which);
    }
#endif
    chunk bytes{};
    const bool staged = is<storage::shared> && (from.staged == from.records || record < from.staged);
    if constexpr (is<storage::shared>) {
      const u32 row = from.copies * from.slot_bytes();
      const shared_address own = shared_ + thread_ % from.copies * from.slot_bytes();
      load_shared<may.chunk_sizes>(
          bytes, row_address(own, from, record, row) + (from.staged_offset + which * from.staged * row), size, staged);
    }
    if constexpr (!is<storage::shared> || may.partly_staged) {
      const char* whole = base(from) + u64{record} * from.record_bytes();
      load_global<may.chunk_sizes>(bytes, whole + (from.offset + which * size), size, !staged);
    }
    return bytes;
  }

  /// A word whose lowest byte is this byte of a record.
  WARPTAB_HOST_DEVICE u32 bits(const array& from, u32 record, u32 byte) const {
    if constexpr (is<storage::warp>) {
      const u32 place = from.offset + record * from.record_bytes() + byte;
      return word_of_warp(place / 4) >> (size_of(from.type) < 4 ? place % 4 * 8 : 0);
    } else {
      const u32 within = byte % from.chunk_bytes();
      return load(from, record, byte / from.chunk_bytes()).word[within / 4] >> within % 4 * 8;
    }
  }

  template <class T>
  WARPTAB_HOST_DEVICE T number(const array& from, u32 record, u32 byte) const {
    const u32 low = bits(from, record, byte);
    if constexpr (sizeof(T) == 8) return detail::bit_cast<T>(u64{bits(from, record, byte + 4)} << 32 | low);
    if constexpr (sizeof(T) == 4) return detail::bit_cast<T>(low);
    if constexpr (sizeof(T) < 4) return static_cast<T>(low);
  }

  view_type view_{};
  shared_address shared_{};
  u32 thread_ = 0;
  u32 held_[held_words] = {};
};

}  // namespace warptab::lookup
