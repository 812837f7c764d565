// One load of 1 to 16 bytes from each of a GPU's memories.
//
// A lookup asks for its numbers one at a time, and each is taken from the whole aligned chunk around it. The loads are
// assembly with no side effects, so the compiler makes one of all that are alike, and cannot narrow it. On the host
// they are copies, which lets tests run the same code.
#pragma once

#include <warptab/detail/lut/shape.hpp>

namespace warptab::detail::lookup {

struct alignas(16) chunk {
  u32 word[4];
};

WARPTAB_HOST_DEVICE u32 word_in(const chunk& bytes, u32 number) {
#ifdef __CUDA_ARCH__
  // A subscript that nvcc finds to be constant only late would leave the chunk in local memory.
  const u32 first = bytes.word[0], second = bytes.word[1], third = bytes.word[2], fourth = bytes.word[3];
  return number == 0 ? first : number == 1 ? second : number == 2 ? third : fourth;
#else
  return bytes.word[number];
#endif
}

/// The number that starts at a byte of a chunk.
template <class T>
WARPTAB_HOST_DEVICE T number_in(const chunk& bytes, u32 byte) {
  const u32 low = word_in(bytes, byte / 4);
  if constexpr (sizeof(T) == 8) return detail::bit_cast<T>(u64{word_in(bytes, byte / 4 + 1)} << 32 | low);
  if constexpr (sizeof(T) == 4) return detail::bit_cast<T>(low);
  if constexpr (sizeof(T) < 4) return static_cast<T>(low >> byte % 4 * 8);
}

WARPTAB_HOST_DEVICE const char* element_at(const char* base, u32 index, u32 stride) {
#ifdef __CUDA_ARCH__
  // nvcc would widen a stride that is not a constant ahead of its loop, and then multiply by all 64 bits.
  u64 distance;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(distance) : "r"(index), "r"(stride));
  return base + distance;
#else
  return base + u64{index} * stride;
#endif
}

#ifdef __CUDA_ARCH__

using shared_address = u32;

WARPTAB_HOST_DEVICE shared_address address_in_shared(const unsigned char* pointer) {
  return static_cast<u32>(__cvta_generic_to_shared(pointer));
}

/// The address with some of its low bits flipped.
WARPTAB_HOST_DEVICE shared_address flipped(shared_address address, u32 bits) { return address ^ bits; }

/// The same address, which the compiler then keeps in registers in place of working it out for each lookup.
WARPTAB_HOST_DEVICE shared_address kept(shared_address address) {
  asm("" : "+r"(address));
  return address;
}
WARPTAB_HOST_DEVICE const char* kept(const char* address) {
  asm("" : "+l"(address));
  return address;
}

/// base + index * stride in one instruction, which nvcc would take apart to merge with a shift of the index.
WARPTAB_HOST_DEVICE shared_address element_at(shared_address base, u32 index, u32 stride) {
  asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(base) : "r"(index), "r"(stride));
  return base;
}

// Each load keeps `into` as it is unless `wanted`. A predicate costs less than a branch, and nothing if it is constant.
// `Sizes` is the sum of the values that `bytes` can have.
// clang-format off
#define WARPTAB_LOAD(space, constraint, address)                                                                     \
  u32* const w = into.word;                                                                                          \
  const u32 on = wanted;                                                                                             \
  if constexpr ((Sizes & 1) != 0) if (bytes == 1)                                                                    \
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld" space ".u8 %0, [%1]; }"                                       \
        : "+r"(w[0]) : constraint(address), "r"(on));                                                                \
  if constexpr ((Sizes & 2) != 0) if (bytes == 2)                                                                    \
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld" space ".u16 %0, [%1]; }"                                      \
        : "+r"(w[0]) : constraint(address), "r"(on));                                                                \
  if constexpr ((Sizes & 4) != 0) if (bytes == 4)                                                                    \
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld" space ".u32 %0, [%1]; }"                                      \
        : "+r"(w[0]) : constraint(address), "r"(on));                                                                \
  if constexpr ((Sizes & 8) != 0) if (bytes == 8)                                                                    \
    asm("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p ld" space ".v2.u32 {%0, %1}, [%2]; }"                             \
        : "+r"(w[0]), "+r"(w[1]) : constraint(address), "r"(on));                                                    \
  if constexpr ((Sizes & 16) != 0) if (bytes == 16)                                                                  \
    asm("{ .reg .pred p; setp.ne.u32 p, %5, 0; @p ld" space ".v4.u32 {%0, %1, %2, %3}, [%4]; }"                     \
        : "+r"(w[0]), "+r"(w[1]), "+r"(w[2]), "+r"(w[3]) : constraint(address), "r"(on))
// clang-format on

template <u32 Sizes>
WARPTAB_HOST_DEVICE void load_global(chunk& into, const char* from, u32 bytes, bool wanted = true) {
  WARPTAB_LOAD(".global.nc", "l", __cvta_generic_to_global(from));
}

template <u32 Sizes>
WARPTAB_HOST_DEVICE void load_shared(chunk& into, shared_address from, u32 bytes, bool wanted = true) {
  WARPTAB_LOAD(".shared", "r", from);
}

#undef WARPTAB_LOAD

WARPTAB_HOST_DEVICE chunk fetch_texel(u64 texture, u32 index) {
  chunk texel;
  asm("tex.1d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5}];"
      : "=r"(texel.word[0]), "=r"(texel.word[1]), "=r"(texel.word[2]), "=r"(texel.word[3])
      : "l"(texture), "r"(index));
  return texel;
}

#else

using shared_address = const char*;

WARPTAB_HOST_DEVICE shared_address address_in_shared(const unsigned char* pointer) {
  return reinterpret_cast<const char*>(pointer);
}
WARPTAB_HOST_DEVICE const char* kept(const char* address) { return address; }
WARPTAB_HOST_DEVICE shared_address flipped(shared_address address, u32 bits) {
  const auto low = static_cast<int>(reinterpret_cast<u64>(address) % bank_row_bytes);
  return address + ((low ^ static_cast<int>(bits)) - low);
}

template <u32 Sizes>
WARPTAB_HOST_DEVICE void load_global(chunk& into, const void* from, u32 bytes, bool wanted = true) {
  if (wanted) __builtin_memcpy(into.word, from, bytes);
}

template <u32 Sizes>
WARPTAB_HOST_DEVICE void load_shared(chunk& into, shared_address from, u32 bytes, bool wanted = true) {
  load_global<Sizes>(into, from, bytes, wanted);
}

#endif

/// From shared or global memory. This is no assembly, since the compiler would not merge generic loads that are alike.
template <u32 Sizes>
WARPTAB_HOST_DEVICE chunk load_either(const char* from, u32 bytes) {
  chunk found{};
#ifdef __CUDA_ARCH__
  if ((Sizes & 1) != 0 && bytes == 1) found.word[0] = *reinterpret_cast<const u8*>(from);
  if ((Sizes & 2) != 0 && bytes == 2) found.word[0] = *reinterpret_cast<const u16*>(from);
  if ((Sizes & 4) != 0 && bytes == 4) found.word[0] = *reinterpret_cast<const u32*>(from);
  // nvcc would load a vector type word by word, and narrow an integer of which it sees only a part used.
  u64 low = 0;
  u64 high = 0;
  if ((Sizes & 8) != 0 && bytes == 8) low = *reinterpret_cast<const u64*>(from);
  if ((Sizes & 16) != 0 && bytes == 16) {
#if defined(__CUDACC_RTC__) && !defined(__CUDACC_RTC_INT128__)
    const auto both = *reinterpret_cast<const ulonglong2*>(from);
    low = both.x;
    high = both.y;
#else
    const auto both = *reinterpret_cast<const unsigned __int128*>(from);
    low = static_cast<u64>(both);
    high = static_cast<u64>(both >> 64);
#endif
  }
  if (bytes >= 8) {
    asm("mov.b64 {%0, %1}, %4; mov.b64 {%2, %3}, %5;"
        : "=r"(found.word[0]), "=r"(found.word[1]), "=r"(found.word[2]), "=r"(found.word[3])
        : "l"(low), "l"(high));
  }
#else
  __builtin_memcpy(found.word, from, bytes);
#endif
  return found;
}

/// Writes the first `bytes` of a chunk, a power of two from `least` to 16, to an address that is aligned to as many.
WARPTAB_HOST_DEVICE void store_chunk(unsigned char* to, const chunk& from, u32 bytes, [[maybe_unused]] u32 least) {
#ifdef __CUDA_ARCH__
  if (least <= 1 && bytes == 1) *to = static_cast<u8>(from.word[0]);
  if (least <= 2 && bytes == 2) *reinterpret_cast<u16*>(to) = static_cast<u16>(from.word[0]);
  if (least <= 4 && bytes == 4) *reinterpret_cast<u32*>(to) = from.word[0];
  if (least <= 8 && bytes == 8) *reinterpret_cast<uint2*>(to) = {from.word[0], from.word[1]};
  if (bytes == 16) *reinterpret_cast<uint4*>(to) = {from.word[0], from.word[1], from.word[2], from.word[3]};
#else
  __builtin_memcpy(to, from.word, bytes);
#endif
}

}  // namespace warptab::detail::lookup
