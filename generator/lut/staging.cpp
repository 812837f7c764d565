#include "lut/staging.hpp"

#include <algorithm>
#include <warptab/detail/lut/shared_memory.hpp>

namespace warptab::lut {
namespace {

std::uint32_t useful_copies(const NamedArray& part, const Staging& staging) {
  const std::uint32_t wanted = part.role == Role::values  ? staging.copies
                               : part.role == Role::knots ? staging.knot_copies
                                                          : staging.bucket_copies;
  // An array that fits in one row of banks has no conflicts, and a row holds no more copies than this.
  const lookup::array& array = part.array;
  if (std::uint64_t{array.records} * array.chunk_bytes() <= lookup::bank_row_bytes) return 1;
  return std::min(wanted, lookup::bank_row_bytes / std::max(array.chunk_bytes(), 4U));
}

std::uint64_t staged_record_bytes(const lookup::array& array, std::uint32_t copies) {
  return std::uint64_t{array.chunks()} * lookup::copies_bytes(array, copies);
}

}  // namespace

StagedArrays stage(std::span<const NamedArray> arrays, const Staging& staging, std::uint64_t room) {
  StagedArrays staged{.records = arrays.front().array.records};
  for (const NamedArray& part : arrays) staged.arrays.push_back({0, useful_copies(part, staging)});
  const auto size_of_array = [&](std::size_t number) {
    const lookup::array& array = arrays[number].array;
    const std::uint64_t records = number == 0 ? staged.records : array.records;
    return (records * staged_record_bytes(array, staged.arrays[number].copies) + 15) / 16 * 16;
  };

  if (staging.values == lookup::staged_values::none) staged.records = 0;
  if (staging.values == lookup::staged_values::part) {
    room = room / 16 * 16;
    for (std::size_t number = 1; number < arrays.size(); ++number) room -= std::min(room, size_of_array(number));
    const std::uint64_t fitting = room / staged_record_bytes(arrays.front().array, staged.arrays.front().copies);
    staged.records = std::min<std::uint64_t>(staged.records, fitting);
  }
  for (std::size_t number = 0; number < arrays.size(); ++number) {
    staged.arrays[number].offset = static_cast<std::uint32_t>(staged.bytes);
    staged.bytes += size_of_array(number);
  }
  return staged;
}

}  // namespace warptab::lut
