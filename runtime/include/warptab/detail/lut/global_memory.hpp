// Reads a table from global memory, constant memory or a texture.
#pragma once

#include <warptab/detail/lut/chunks.hpp>

namespace warptab::detail::lookup {

template <class Form>
class global_memory {
 public:
  using form = Form;

  global_memory() = default;
  /// For a direct call, which has no help from the host.
  WARPTAB_HOST_DEVICE static global_memory found_alone() {
    global_memory memory;
    if constexpr (Form::linked) memory.from_host_.data = data_of<Form>();
    return memory;
  }
  template <bool Given>
  WARPTAB_HOST_DEVICE explicit global_memory([[maybe_unused]] const handles<Given>& from_host) {
    if constexpr (needs_handles<Form>) from_host_ = from_host;
  }

  template <class T, int N>
  WARPTAB_HOST_DEVICE exact::record<T, N> read(const array& from, u32 record, u32 first) const {
    if constexpr (reads_plainly) {
      return plain_memory{base(from)}.read<T, N>(from, record, first);
    } else {
      return read_chunks<T, N, turns>(*this, from, record, first);
    }
  }

  template <class T>
  WARPTAB_HOST_DEVICE exact::record<T, 2> read_ends(const array& from, u32 lower, u32 upper, u32 k) const {
    if constexpr (!reads_plainly && Form::held_in != storage::texture && Form::group_words > 1 && sizeof(T) == 4) {
      if (from.width == 1) return ends_in_group<T>(from, lower, upper);
    }
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }

  /// What this lane loads in the turn of one chunk.
  WARPTAB_HOST_DEVICE chunk load(const array& from, u32 record, u32 which) const {
#ifdef __CUDA_ARCH__
    if constexpr (Form::held_in == storage::texture && !Form::filtered) {
      if (from.number == 0) return fetch_texel(texture(), record * from.chunks() + which);
    }
#endif
    chunk bytes{};
    load_global<chunk_sizes>(bytes, address_of(from, record, which), from.chunk_bytes());
    return bytes;
  }

  /// Constants are added last, where a load can carry them.
  WARPTAB_HOST_DEVICE const char* address_of(const array& from, u32 record, u32 which) const {
    const u32 run = run_of(from, turns, which);
    const char* own = base(from) + (thread_grid::thread() ^ which) % run * from.chunk_bytes();
    // With a quicker address nvcc reorders the loads of long records and of families, which then miss more often.
    const bool is_short = from.record_bytes() <= 32 && shape_of<Form>().members == 1;
    const u32 bias = is_short ? record_bias<Form>(from) : 0;
    if (bias != 0) own = kept(own - u64{bias} * from.record_bytes());
    const char* whole = is_short && from.number != 0 ? element_at(own, record, from.record_bytes())
                                                     : own + u64{record + bias} * from.record_bytes();
    return whole + (from.offset + which / run * run * from.chunk_bytes());
  }

  /// Where an array's offset counts from. The values come first.
  WARPTAB_HOST_DEVICE const char* base([[maybe_unused]] const array& from) const {
#ifdef __CUDA_ARCH__
    if constexpr (Form::uploaded) {
      if (from.number == 0) return static_cast<const char*>(Form::uploaded_values());
    }
#endif
    return static_cast<const char*>(data_of<Form>(from_host_));
  }

  WARPTAB_HOST_DEVICE u64 texture() const { return from_host_.texture; }

 private:
  static constexpr u32 turns = Form::turns;
  static constexpr u32 chunk_sizes = features_in(Form::describe()).chunk_sizes;
#ifdef __CUDA_ARCH__
  // A record of one number gains nothing by chunks, and the compiler schedules a plain array's loads best.
  static constexpr bool reads_plainly =
      Form::held_in == storage::constant || Form::held_in == storage::constant_expression ||
      (Form::held_in != storage::texture && !Form::linked && Form::describe().main.values.width == 1 &&
       (Form::describe().main.method == method::index || Form::group_words == 1));
#else
  // Staging on the host, which tests do, runs the device's code.
  static constexpr bool reads_plainly = Form::held_in != storage::shared;
#endif

  /// A load from global memory costs by the cache lines that its lanes touch. So each lane loads the aligned group of
  /// two or four words around its cell's lower end, and only the lanes whose upper end lies beyond it load again.
  /// Arrays are padded, so the whole group is always there. With a `group_words` of 1, each end is loaded alone.
  template <class T>
  WARPTAB_HOST_DEVICE exact::record<T, 2> ends_in_group(const array& from, u32 lower, u32 upper) const {
    constexpr u32 size = Form::group_words;
    const char* words = base(from) + from.offset;
    const bool parted = lower / size != upper / size;
    chunk group{};
    load_global<4 * size>(group, element_at(words, lower / size, 4 * size), 4 * size);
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

  handles<needs_handles<Form>> from_host_{};
};

}  // namespace warptab::detail::lookup
