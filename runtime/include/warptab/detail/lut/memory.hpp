// Where a generated table's records come from, for each storage.
#pragma once

#include <warptab/detail/lut/cache.hpp>
#include <warptab/detail/lut/form.hpp>
#include <warptab/detail/lut/loads.hpp>
#include <warptab/detail/lut/view.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail::lookup {

template <class Form, bool Attached>
class form_memory;

template <class Form, bool Attached>
struct features_of<form_memory<Form, Attached>> {
  static constexpr features value = features_in(Form::describe());
};

/// Reads a form's data. Before stage() has attached it, that is from constant or global memory.
///
/// Loads cost a pass through the banks for each lane that meets another there, in shared memory and in the cache
/// alike. So neighbouring lanes take different copies, chunks and ends of a cell, as far as the array has them.
template <class Form, bool Attached>
class form_memory {
 public:
  using view_type = handles<Attached && needs_handles<Form>>;

  form_memory() = default;

  WARPTAB_HOST_DEVICE form_memory(const view_type& view, const unsigned char* shared)
      : view_(view), shared_(address_in_shared(shared)), thread_(thread_grid::thread()) {
#ifdef __CUDA_ARCH__
    if constexpr (has_mirror) choose_half(shape_of<Form>().main.values);
#endif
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
      chunk bytes{};
      WARPTAB_UNROLL
      for (u32 i = 0; i < N; ++i) {
        const u32 byte = (first + i) * sizeof(T);
        if constexpr (is<storage::warp>) {
          numbers.at[i] = number_in<T>(bytes_of_warp<T>(from, record, byte), 0);
        } else {
          if (i == 0 || byte % from.chunk_bytes() == 0) bytes = chunk_at(from, record, byte / from.chunk_bytes());
          numbers.at[i] = number_in<T>(bytes, byte % from.chunk_bytes());
        }
      }
      return numbers;
    }
  }

  template <class T>
  WARPTAB_HOST_DEVICE exact::record<T, 2> read_ends(const array& from, u32 lower, u32 upper, u32 k) const {
    if constexpr (reads_globally && sizeof(T) == 4) {
      if (from.width == 1 && from.staged == 0) return global_ends<T>(from, lower, upper);
    }
    const bool swapped =
        is<storage::shared> && from.alternates() && (lower ^ thread_ / (from.copies * from.turns)) % 2 != 0;
    const T first = read<T, 1>(from, swapped ? upper : lower, k).at[0];
    const T second = read<T, 1>(from, swapped ? lower : upper, k).at[0];
    return {{swapped ? second : first, swapped ? first : second}};
  }

  /// This thread's share of the copying of one array.
  WARPTAB_HOST_DEVICE void copy_to_shared(const array& from, unsigned char* shared) const {
    const bool as_it_lies = from.copies == 1 && from.chunks() == 1;
    const u32 size = as_it_lies ? 16 : from.chunk_bytes();
    const u32 slot = as_it_lies ? 16 : from.slot_bytes();
    // A thread fills as many of a chunk's copies as one store can.
    const u32 stored = from.turns > 1 ? slot : from.copies * slot < 16 ? from.copies * slot : 16;
    const u32 shares = from.copies * slot / stored;
    const u32 chunks = as_it_lies ? from.staged_bytes() / 16 : from.staged * from.chunks();
    for (u32 i = thread_; i < chunks * shares; i += thread_grid::block_size()) {
      chunk bytes{};
      load_global<may.chunk_sizes | 16>(bytes, base(from) + from.offset + i / shares * size, size);
      WARPTAB_UNROLL
      for (u32 word = slot / 4; word < 4; ++word) bytes.word[word] = bytes.word[word - slot / 4];
      const u32 which = i / shares % from.chunks();
      const u32 run = from.run_of(which);
      const u32 row = i / shares / from.chunks() * shares + i % shares;
      store_chunk(shared + from.run_offset(which) + (row * run + which % run) * stored, bytes, stored);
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
      !reads_plainly && may.partly_staged && !is<storage::warp> && !is<storage::texture>;
  static constexpr u32 most_turns = Attached ? Form::describe().main.values.turns : 1;
  static constexpr bool has_mirror = is<storage::shared> && Form::describe().main.values.mirrored;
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

  /// Global loads cost by the cache lines that their lanes touch. Most lanes find both ends in one aligned group of
  /// words, and sit the second load out. Arrays are padded, so the group is always there.
  template <class T>
  WARPTAB_HOST_DEVICE exact::record<T, 2> global_ends(const array& from, u32 lower, u32 upper) const {
    const char* words = base(from) + from.offset;
    const u32 size = group_words(shape_of<Form>(), from);
    const bool parted = lower / size != upper / size;
    chunk group{};
    load_global<8 | 16>(group, element_at(words, lower / size, 4 * size), 4 * size);
    chunk next{};
    load_global<4>(next, element_at(words, upper, 4), 4, parted);
    const auto word = [&](u32 index) {
      const u32 low = index % 2 == 0 ? group.word[0] : group.word[1];
      const u32 high = index % 2 == 0 ? group.word[2] : group.word[3];
      return index % size < 2 ? low : high;
    };
    const u32 second = word(upper);
    return {{detail::bit_cast<T>(word(lower)), detail::bit_cast<T>(parted ? next.word[0] : second)}};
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

  /// A chunk that starts with one number of a record.
  template <class T>
  WARPTAB_HOST_DEVICE chunk bytes_of_warp(const array& from, u32 record, u32 byte) const {
    const u32 place = from.offset + record * from.record_bytes() + byte;
    chunk bytes{{word_of_warp(place / 4) >> (sizeof(T) < 4 ? place % 4 * 8 : 0)}};
    if constexpr (sizeof(T) == 8) bytes.word[1] = word_of_warp(place / 4 + 1);
    return bytes;
  }

  /// On a uniform axis a GPU finds the record as a float's bits less this. Taking it from the array's address instead,
  /// once, leaves one instruction for each lookup.
  WARPTAB_HOST_DEVICE static u32 bias_of([[maybe_unused]] const array& from) {
    u32 bias = 0;
#ifdef __CUDA_ARCH__
    const grid& records = shape_of<Form>().main;
    if (from.offset != 0 || sizeof(typename Form::real) != 4 || records.method == method::index) return 0;
    WARPTAB_UNROLL
    for (int input = 0; input < records.inputs; ++input) {
      if (records.axes[input].spacing == spacing::uniform) bias += exact::floor_bias * records.axes[input].stride;
    }
#endif
    // A 64-bit address would not wrap round with the sum.
    return bias + from.records > bias ? bias : 0;
  }

  template <class Address>
  WARPTAB_HOST_DEVICE static Address record_at(Address own, const array& from, u32 record, u32 stride) {
    const u32 bias = bias_of(from);
    if (from.offset != 0) return element_at(own, record, stride);
    if (bias != 0) own = kept(static_cast<Address>(own - u64{bias} * stride));
    return static_cast<Address>(own + u64{record + bias} * stride);
  }

  /// This lane's place in the first staged record, in the turn of one chunk.
  WARPTAB_HOST_DEVICE shared_address own_slot(const array& from, u32 which) const {
    const u32 run = from.run_of(which);
    return shared_ + (thread_ ^ which % run) % (from.copies * run) * from.slot_bytes();
  }

  /// Constants are added last, where a load can carry them.
  WARPTAB_HOST_DEVICE const char* global_address(const array& from, u32 record, u32 which) const {
    const u32 run = from.run_of(which);
    const char* own = base(from) + (thread_ ^ which) % run * from.chunk_bytes();
    // With a quicker address nvcc reorders the loads of long records and of families, which then miss more often.
    const bool is_short = from.record_bytes() <= 32 && shape_of<Form>().members == 1;
    const char* whole =
        is_short ? record_at(own, from, record, from.record_bytes()) : own + u64{record} * from.record_bytes();
    return whole + (from.offset + which / run * run * from.chunk_bytes());
  }

#ifdef __CUDA_ARCH__
  /// A load of 8 or 16 bytes serves the halves of a warp apart, so each can be given the memory that suits it.
  WARPTAB_HOST_DEVICE void choose_half(const array& values) {
    const bool cached = thread_ % 32 >= 16 && cache_holds_mirror(thread_grid::block_size());
    const char* in_mirror = mirror_of<Form>() + thread_ * values.chunk_bytes() % bank_row_bytes;
    half_stride_ = cached ? bank_row_bytes : values.row_bytes(0);
    half_start_ = cached ? in_mirror : pointer_to(own_slot(values, 0) + values.run_offset(0));
    half_start_ -= u64{bias_of(values)} * half_stride_;
    asm volatile("" : "+l"(half_start_), "+r"(half_stride_));
  }
#endif

  /// What this lane loads in the turn of one chunk: that chunk, or another of its run.
  WARPTAB_HOST_DEVICE chunk load(const array& from, u32 record, u32 which) const {
    const u32 size = from.chunk_bytes();
    chunk bytes{};
#ifdef __CUDA_ARCH__
    if constexpr (is<storage::texture>) {
      if (from.offset == 0) return fetch_texel(view_.texture, record * from.chunks() + which);
    }
    if constexpr (has_mirror) {
      if (from.mirrored) {
        load_either<may.chunk_sizes>(bytes, element_at(half_start_, record + bias_of(from), half_stride_), size);
        return bytes;
      }
    }
#endif
    const bool staged =
        is<storage::shared> && from.staged != 0 && (from.staged == from.records || record < from.staged);
    if constexpr (is<storage::shared>) {
      const shared_address address = record_at(own_slot(from, which), from, record, from.row_bytes(which));
      load_shared<may.chunk_sizes>(bytes, address + from.run_offset(which), size, staged);
    }
    if constexpr (!is<storage::shared> || may.partly_staged) {
      load_global<may.chunk_sizes>(bytes, global_address(from, record, which), size, !staged);
    }
    return bytes;
  }

  /// A chunk, from whichever turn brought it. Each step undoes one bit of the lane's order.
  template <u32 Bit = most_turns / 2>
  WARPTAB_HOST_DEVICE chunk chunk_at(const array& from, u32 record, u32 which) const {
    if constexpr (Bit == 0) {
      return load(from, record, which);
    } else {
      chunk bytes = chunk_at<Bit / 2>(from, record, which);
      if (Bit >= from.run_of(which)) return bytes;
      const chunk crossed = chunk_at<Bit / 2>(from, record, which ^ Bit);
      WARPTAB_UNROLL
      for (u32 i = 0; i < 4; ++i) bytes.word[i] = exact::select((thread_ & Bit) == 0, bytes.word[i], crossed.word[i]);
      return bytes;
    }
  }

  view_type view_{};
  shared_address shared_{};
  u32 thread_ = 0;
  u32 held_[held_words] = {};
  /// With a mirror: where this lane's first record lies, and how far apart the others.
  const char* half_start_ = nullptr;
  u32 half_stride_ = 0;
};

}  // namespace warptab::detail::lookup
