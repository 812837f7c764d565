// Holds a small table in a warp's registers, a word in each lane, and reads it by shuffles.
#pragma once

#include <warptab/detail/lut/chunks.hpp>

namespace warptab::detail::lookup {

template <class Form>
class warp_memory {
 public:
  using form = Form;

  warp_memory() = default;

  WARPTAB_HOST_DEVICE static warp_memory loaded() {
    warp_memory memory;
    WARPTAB_UNROLL
    for (u32 k = 0; k < held_words; ++k) {
      memory.held_[k] = word_of_data(exact::at_most<u32>(k * lanes::size + lanes::lane(), words - 1));
    }
    return memory;
  }

  template <class T, int N>
  WARPTAB_HOST_DEVICE exact::record<T, N> read(const array& from, u32 record, u32 first) const {
    exact::record<T, N> numbers;
    WARPTAB_UNROLL
    for (u32 i = 0; i < N; ++i) {
      const u32 byte = from.offset + record * from.record_bytes() + (first + i) * sizeof(T);
      chunk bytes{{word_at(byte / 4) >> (sizeof(T) < 4 ? byte % 4 * 8 : 0)}};
      if constexpr (sizeof(T) == 8) bytes.word[1] = word_at(byte / 4 + 1);
      numbers.at[i] = number_in<T>(bytes, 0);
    }
    return numbers;
  }

  template <class T>
  WARPTAB_HOST_DEVICE exact::record<T, 2> read_ends(const array& from, u32 lower, u32 upper, u32 k) const {
    return {{read<T, 1>(from, lower, k).at[0], read<T, 1>(from, upper, k).at[0]}};
  }

 private:
  using lanes = warp<Form::warp_size>;
  static constexpr u32 words = sizeof Form::data / 4;
  static constexpr u32 held_words = (words + lanes::size - 1) / lanes::size;

  WARPTAB_HOST_DEVICE static u32 word_of_data(u32 word) {
    chunk bytes{};
    load_global<4>(bytes, static_cast<const char*>(data_of<Form>()) + 4 * word, 4);
    return bytes.word[0];
  }

  /// A shuffle needs every lane of the warp, so a warp that has diverged, or is short, reads global memory.
  WARPTAB_HOST_DEVICE u32 word_at(u32 word) const {
    if (!lanes::is_whole()) return word_of_data(word);
    u32 found = lanes::shuffle(held_[0], word);
    WARPTAB_UNROLL
    for (u32 k = 1; k < held_words; ++k) {
      found = exact::select(word / lanes::size == k, lanes::shuffle(held_[k], word), found);
    }
    return found;
  }

  u32 held_[held_words] = {};
};

}  // namespace warptab::detail::lookup
