#include <warptab/detail/sobol/generated.hpp>

#include "plan/candidate.hpp"
#include "sobol/table.hpp"

namespace warptab::plan {

// A fill reads global memory whatever the storage, and for_each_point reads few words from any, so the costs are
// those of random access. There is no `warp`, since a consumer that diverges could not shuffle, and no `texture`,
// since the lanes read one word together, which every other memory does sooner.
std::vector<Candidate> candidates(const sobol::Table& table, const manifest::SobolOptions& options,
                                  const manifest::Manifest& manifest, const detail::gpu_profile& /*gpu*/) {
  const std::uint64_t word_bytes = table.matrices.bits > 32 ? 8 : 4;
  const std::uint64_t dimensions = table.matrices.dimensions();
  const std::uint64_t columns = table.matrices.columns;
  const std::uint64_t bytes = dimensions * columns * word_bytes;
  const bool uploaded = *options.upload;
  const bool large = bytes > manifest.inline_limit;
  const std::uint64_t staged_words = uploaded ? dimensions * columns : detail::padded_row(dimensions) * columns;

  std::vector<Candidate> all = {
      {.storage = Storage::global,
       .bytes = bytes,
       .cost = large ? 32.0 : 40.0,
       .reason = large ? "the table is larger than inline_limit, so only the leading dimensions are in the header"
                       : "read through the cache"},
      {.storage = Storage::constant,
       .bytes = bytes,
       .constant_bytes = bytes,
       .cost = 48,
       .automatic = false,
       .reason = "the threads of a warp read the same word, so one read serves them all"},
      {.storage = Storage::shared,
       .bytes = bytes,
       .shared_bytes = (staged_words * word_bytes + 15) / 16 * 16,
       .cost = 40,
       .automatic = false,
       .reason = "copied to each block's shared memory"},
  };
  if (!uploaded) {
    all.insert(
        all.begin(),
        {.storage = Storage::constant_expression,
         .bytes = bytes,
         .cost = 32,
         .automatic = !large,
         .reason =
             "the compiler can put the numbers into the instructions, so they need no constant or shared memory"});
  }
  for (Candidate& candidate : all) candidate.layout = uploaded ? "by-dimension" : "by-column";
  return all;
}

}  // namespace warptab::plan
