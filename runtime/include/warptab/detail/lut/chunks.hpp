// Reads a record's numbers out of whole chunks, which the lanes of a warp may take in turns.
//
// Threads that each load the first 16 bytes of a 64-byte record crowd into a quarter of the banks. With four turns,
// lane n loads the record's four chunks in the order n ^ 0, n ^ 1, n ^ 2, n ^ 3, so that each load reaches all banks,
// and then swaps them back. That cuts bank conflicts as four copies would, with no extra memory. Chunks are taken in
// runs of `turns`; any that are left over form runs of one.
#pragma once

#include <warptab/detail/lut/form.hpp>
#include <warptab/detail/lut/loads.hpp>
#include <warptab/detail/lut/view.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail::lookup {

/// The length of the run that a chunk belongs to. Only the main values take turns.
WARPTAB_CONSTEXPR u32 run_of(const array& from, u32 turns, u32 which) {
  return from.number == 0 && which < from.chunks() / turns * turns ? turns : 1;
}

/// A chunk, from whichever turn brought it. Each step undoes one bit of the lane's order.
template <u32 Turns, u32 Bit = Turns / 2, class Memory>
WARPTAB_HOST_DEVICE chunk chunk_at(const Memory& memory, const array& from, u32 record, u32 which) {
  if constexpr (Bit == 0) {
    return memory.load(from, record, which);
  } else {
    const chunk own = chunk_at<Turns, Bit / 2>(memory, from, record, which);
    if (run_of(from, Turns, which) == 1) return own;
    const chunk crossed = chunk_at<Turns, Bit / 2>(memory, from, record, which ^ Bit);
    const bool in_order = (thread_grid::thread() & Bit) == 0;
    return {
        {exact::select(in_order, own.word[0], crossed.word[0]), exact::select(in_order, own.word[1], crossed.word[1]),
         exact::select(in_order, own.word[2], crossed.word[2]), exact::select(in_order, own.word[3], crossed.word[3])}};
  }
}

/// `memory.load(from, record, which)` gives what this lane loads in the turn of one chunk.
template <class T, int N, u32 Turns, class Memory>
WARPTAB_HOST_DEVICE exact::record<T, N> read_chunks(const Memory& memory, const array& from, u32 record, u32 first) {
  exact::record<T, N> numbers;
  chunk bytes{};
  WARPTAB_UNROLL
  for (u32 i = 0; i < N; ++i) {
    const u32 byte = (first + i) * sizeof(T);
    const u32 within = byte % from.chunk_bytes();
    if (i == 0 || within == 0) bytes = chunk_at<Turns>(memory, from, record, byte / from.chunk_bytes());
    numbers.at[i] = number_in<T>(bytes, within);
  }
  return numbers;
}

/// On an even axis a GPU finds the record as a float's bits less this. Taking it from the array's address instead,
/// once, leaves one instruction for each lookup.
template <class Form>
WARPTAB_HOST_DEVICE u32 record_bias([[maybe_unused]] const array& from) {
  u32 bias = 0;
#ifdef __CUDA_ARCH__
  const grid& records = shape_of<Form>().main;
  if (from.number != 0 || sizeof(typename Form::real) != 4 || records.method == method::index) return 0;
  WARPTAB_UNROLL
  for (int input = 0; input < records.inputs; ++input) {
    if (records.axes[input].spacing == spacing::uniform) bias += exact::floor_bias * records.axes[input].stride;
  }
#endif
  // A 64-bit address would not wrap round with the sum.
  return bias + from.records > bias ? bias : 0;
}

/// What all kinds of memory have in common.
template <class Memory>
struct features_of<Memory, decltype(void(Memory::form::held_in))> {
  static constexpr features value = features_in(Memory::form::describe());
};

}  // namespace warptab::detail::lookup
