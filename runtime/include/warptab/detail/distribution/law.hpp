// A generated distribution, as its user calls it.
#pragma once

#include <warptab/detail/distribution/quantile.hpp>
#include <warptab/error.hpp>
#include <warptab/warp.hpp>

namespace warptab::detail::quantile {

/// What a block keeps of a law in shared memory.
///
/// Of a smooth law it keeps the pieces nearest the median, which serve nearly every draw. Each 16-byte chunk of them
/// stands eight times, so that the eight threads whose loads are served together never meet in a bank. Of a discrete
/// law it keeps the outcomes and the guide, if both fit. A searched law is read through the cache.
struct staged_part {
  static constexpr u32 copies = 8;
  static constexpr u32 chunk_bytes = 16;
  /// One draw in 2^this reads global memory, where there is room for so many binades.
  static constexpr u32 most_binades = 8;

  /// The first entry that is kept, and the chunks from there on.
  u32 first_entry = 0;
  u32 chunks = 0;
  u32 bytes = 0;

  WARPTAB_HOST_DEVICE static constexpr u32 chunks_of_piece(const shape& law) {
    return (law.is_double ? piece_terms<double> * sizeof(double) : piece_terms<float> * sizeof(float)) / chunk_bytes;
  }

  WARPTAB_HOST_DEVICE static constexpr staged_part of(const shape& law) {
    if (law.method == method::discrete && law.keys_offset <= law.shared_limit) {
      return {0, law.keys_offset / chunk_bytes, law.keys_offset};
    }
    if (law.method != method::smooth) return {};
    const u32 room = law.shared_limit / (chunks_of_piece(law) * copies * chunk_bytes);
    const u32 wanted = 2 * ((most_binades << law.bucket_bits) + 1);
    const u32 pieces = wanted < room ? wanted : room;
    const u32 chunks = pieces * chunks_of_piece(law);
    return {law.entries - pieces, chunks, chunks * copies * chunk_bytes};
  }
};

struct alignas(16) chunk {
  u32 words[4];
};

/// Reads what is staged from shared memory, and the rest where it lies. `Data` is as for `law` below.
template <class Data>
class staged_arrays {
  static constexpr u32 first_entry = staged_part::of(Data::describe()).first_entry;
  static constexpr u32 staged_chunks = staged_part::of(Data::describe()).chunks;
  static constexpr bool is_discrete = Data::describe().method == method::discrete;

 public:
  WARPTAB_HOST_DEVICE staged_arrays(const unsigned char* shared, bool staged)
      : own_copy_(shared + (is_discrete ? 0 : thread_grid::thread() % staged_part::copies * sizeof(chunk))),
        staged_(staged && staged_chunks != 0) {}

  WARPTAB_HOST_DEVICE static void copy_to(unsigned char* shared) {
    constexpr u32 copies = is_discrete ? 1 : staged_part::copies;
    constexpr u32 first = first_entry * staged_part::chunks_of_piece(Data::describe());
    const chunk* const from = reinterpret_cast<const chunk*>(Data::bytes()) + first;
    for (u32 i = thread_grid::thread(); i < staged_chunks * copies; i += thread_grid::block_size()) {
      reinterpret_cast<chunk*>(shared)[i] = from[i / copies];
    }
  }

  WARPTAB_HOST_DEVICE u32 guide(const shape& law, u32 bucket) const {
    if (!staged_) return unstaged().guide(law, bucket);
    return reinterpret_cast<const u32*>(own_copy_ + law.guide_offset)[bucket];
  }

  WARPTAB_HOST_DEVICE u64 key(const shape& law, u32 entry) const { return unstaged().key(law, entry); }

  template <class Real>
  WARPTAB_HOST_DEVICE Real outcome(u32 entry) const {
    return staged_ ? reinterpret_cast<const Real*>(own_copy_)[entry] : unstaged().template outcome<Real>(entry);
  }

  template <class Real>
  WARPTAB_HOST_DEVICE exact::record<Real, piece_terms<Real>> piece(u32 entry) const {
    constexpr u32 chunks = staged_part::chunks_of_piece(Data::describe());
    const auto among_staged = static_cast<i32>(entry - first_entry);
    if (!staged_ || among_staged < 0) return unstaged().template piece<Real>(entry);
    const chunk* const first =
        reinterpret_cast<const chunk*>(own_copy_) + static_cast<u32>(among_staged) * chunks * staged_part::copies;
    exact::record<chunk, chunks> parts;
    WARPTAB_UNROLL
    for (u32 i = 0; i < chunks; ++i) parts.at[i] = first[i * staged_part::copies];
    return bit_cast<exact::record<Real, piece_terms<Real>>>(parts);
  }

 private:
  WARPTAB_HOST_DEVICE static plain_arrays unstaged() { return {Data::bytes()}; }

  const unsigned char* own_copy_;
  bool staged_;
};

/// The arrays of a law that is called directly.
template <class Data>
struct embedded_arrays : plain_arrays {
  WARPTAB_HOST_DEVICE embedded_arrays() : plain_arrays{Data::bytes()} {}
};

template <class Data>
using value_of = conditional<Data::describe().is_double, double, float>;

/// Every result is finite, never falls as its argument rises, and has the same bits on CPU and GPU.
template <class Data, class Arrays>
class sampler {
 public:
  using value_type = value_of<Data>;
  using is_quantile_function = void;

  sampler() = default;
  WARPTAB_HOST_DEVICE explicit sampler(const Arrays& arrays) : arrays_(arrays) {}

  /// The quantile of a uniform number from any generator. A double keeps all its digits, in a float table too.
  WARPTAB_HOST_DEVICE value_type operator()(double u) const {
    return of_uniform<value_type>(Data::describe(), arrays_, u);
  }
  WARPTAB_HOST_DEVICE value_type operator()(float u) const {
    return of_uniform<value_type>(Data::describe(), arrays_, u);
  }

  /// The quantile of (word + 1/2) / 2^bits, for the `bits` random bits at the low end of an unsigned word.
  template <class Word>
  WARPTAB_HOST_DEVICE value_type draw(Word word, int bits) const {
    static_assert(Word(-1) > Word(0), "warptab: draw takes an unsigned word; call law(u) with a uniform number");
    using word_type = conditional<sizeof(Word) <= 4, u32, u64>;
    require(bits >= 1 && bits <= int{8 * sizeof(Word)}, status::invalid_argument,
            "a word of %llu bits cannot hold %llu", 8 * sizeof(Word), bits);
    return of_word<value_type>(Data::describe(), arrays_, static_cast<word_type>(word), bits);
  }

  /// For the fills.
  template <class Table, class Word>
  WARPTAB_HOST_DEVICE value_type of(const Table& table, Word word) const {
    return of_word<value_type>(Data::describe(), arrays_, word, table.rules().bits);
  }

 private:
  Arrays arrays_;
};

/// The base of a generated distribution. `Data` gives the shape by describe(), and the arrays by bytes().
template <class Data>
class law : public sampler<Data, embedded_arrays<Data>> {
 public:
#ifndef __CUDACC_RTC__
  /// The law for code that is compiled without its header, such as libwarptab.
  static view host_view() {
    static constexpr shape description = Data::describe();
    return {&description, Data::bytes()};
  }
#endif

  // The rest is for launches. The arrays are embedded in the kernel, so the host has nothing to supply.

  struct no_view {};
  static constexpr u32 shared_bytes = staged_part::of(Data::describe()).bytes;

  WARPTAB_HOST_DEVICE static no_view device_view() { return {}; }
  WARPTAB_HOST_DEVICE static void copy_to_shared(no_view, unsigned char* shared) {
    staged_arrays<Data>::copy_to(shared);
  }
  WARPTAB_HOST_DEVICE static sampler<Data, staged_arrays<Data>> attach(no_view, unsigned char* shared, bool staged) {
    return sampler<Data, staged_arrays<Data>>({shared, staged});
  }
};

/// Arrays of uniforms and of draws may be the same, or else must lie apart.
WARPTAB_HOST_DEVICE void check_arrays(const void* uniforms, const void* draws, u64 count, u64 element_bytes) {
  const u64 from = reinterpret_cast<u64>(uniforms);
  const u64 to = reinterpret_cast<u64>(draws);
  require(from == to || (from < to ? to - from : from - to) / element_bytes >= count, status::invalid_argument,
          "the uniforms and the draws overlap; they must be the same array, or apart");
}

}  // namespace warptab::detail::quantile
