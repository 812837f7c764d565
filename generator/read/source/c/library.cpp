// The library functions that tables are commonly given to, and which of their arguments they write to.
#include <algorithm>
#include <array>

#include "read/source/c/uses.hpp"

namespace warptab::read::code {

void declare_c_library(Aliases& aliases) {
  aliases.declare_seen(
      "sizeof decltype typeof __typeof__ alignof assert static_assert _Static_assert defined "
      "printf fprintf puts fputs fwrite write pwrite send memcmp bsearch print println format "
      "ssize empty cbegin cend cref as_const distance accumulate reduce inner_product equal mismatch count count_if "
      "all_of any_of none_of is_sorted binary_search min max minmax_element "
      "vector valarray string set device_vector host_vector to_array "
      "__ldg cudaMemcpyHostToDevice cudaGetSymbolSize cudaHostRegister cudaHostUnregister cudaBindTexture "
      "cublasSetVector cublasSetMatrix curand_init clCreateBuffer clEnqueueWriteBuffer glBufferData glBufferSubData "
      "MPI_Send MPI_Isend gsl_interp_init gsl_spline_init gsl_interp2d_init gsl_spline2d_init gsl_interp_bsearch");
  aliases.declare_writers(
      "memcpy memmove memcpy_s memcpy_P memset fread read qsort sprintf snprintf reverse sort stable_sort rotate "
      "shuffle replace_if remove_if partial_sort nth_element next_permutation prev_permutation tie "
      "random_shuffle fill fill_n iota generate generate_n swap swap_ranges iter_swap MPI_Bcast "
      "cudaMemcpy cudaMemcpyAsync cudaMemcpy2D cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMemcpyFromSymbol "
      "cudaMemcpyToArray cudaMemcpy2DToArray cuMemcpyHtoD hipMemcpy hipMemcpyAsync hipMemcpyToSymbol",
      0);
  aliases.declare_writers("swap iter_swap read", 1);
  aliases.declare_writers("copy copy_n reverse_copy transform partial_sum adjacent_difference swap_ranges", 2);
  aliases.declare_writers("transform", 3);
  for (std::size_t position = 1; position < 8; ++position) aliases.declare_writers("scanf fscanf sscanf tie", position);
}

bool only_reads(std::string_view function) {
  constexpr std::array<std::string_view, 13> families{
      "_mm_load",          "_mm256_load", "_mm512_load", "vld1",          "vload",
      "pgm_read_",         "glUniform",   "glTexImage",  "glTexSubImage", "gsl_interp_eval",
      "gsl_interp2d_eval", "EXPECT_",     "ASSERT_"};
  constexpr std::array<std::string_view, 8> lengths{"size",  "sizeof",  "len",   "length",
                                                    "count", "countof", "elems", "elements"};
  const std::string lower = lower_ascii(function);
  const bool is_macro =
      std::ranges::none_of(function, [](char c) { return c >= 'a' && c <= 'z'; }) || lower.ends_with("of");
  return std::ranges::any_of(families, [&](std::string_view start) { return function.starts_with(start); }) ||
         function == "size" || function.find("_gather") != std::string_view::npos ||
         (is_macro && std::ranges::any_of(lengths, [&](std::string_view end) { return lower.ends_with(end); }));
}

}  // namespace warptab::read::code
