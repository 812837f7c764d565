#include "sobol/load/raw_file.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "read/binary/byte_order.hpp"
#include "sobol/load/arrays.hpp"
#include "sobol/load/matrix_layout.hpp"

namespace warptab::sobol {
namespace {

struct Encoding {
  std::string_view name;
  std::size_t bytes;
  bool big_endian;
};

read::Array decode(const SourceFile& file, const Encoding& encoding) {
  const std::size_t count = file.text.size() / encoding.bytes;
  if (count > limits::entries) fail(file.whole(), "the file exceeds the limit of {} entries", limits::entries);
  read::Array array{.name = fmt::format("{} ({})", file.path.filename().string(), encoding.name),
                    .declared = file.whole(),
                    .file = &file,
                    .shape = {count}};
  array.values.reserve(count);
  for (std::size_t at = 0; at < file.text.size(); at += encoding.bytes) {
    const std::uint64_t word = read::unsigned_of({&file.text[at], encoding.bytes}, encoding.big_endian);
    array.values.push_back(read::Number::of_integer(word, at));
  }
  return array;
}

struct Decoding {
  Encoding encoding;
  Evidence evidence;
  /// In the wrong width, half of each word passes for padding or for a dimension of zeros. In the wrong order, a
  /// word's first byte passes for a narrow word. Each flag says that there is no such sign.
  std::pair<bool, bool> natural;
};

Decoding judge(const Encoding& encoding, const MatrixLayout& layout) {
  const Grid& grid = layout.grid;
  const bool padded =
      grid.offset + grid.top + grid.left > 0 || grid.row(0).all_zero() || grid.row(grid.rows - 1).all_zero();
  return {encoding, layout.evidence, {!padded, layout.bits > 8}};
}

/// Of those that the soundest does not clearly beat, the most natural.
void keep_likeliest(std::vector<Decoding>& all) {
  if (all.empty()) return;
  std::ranges::stable_sort(all, {}, [](const Decoding& one) { return one.evidence.failure_rate(); });
  std::erase_if(all, [best = all.front().evidence](const Decoding& one) { return best.clearly_beats(one.evidence); });
  const auto most = std::ranges::max_element(all, {}, &Decoding::natural)->natural;
  std::erase_if(all, [&](const Decoding& one) { return one.natural != most; });
}

}  // namespace

std::vector<Reading> read_raw_file(const SourceFile& file, const SobolOptions& options) {
  constexpr std::array<Encoding, 4> encodings = {
      {{"le32", 4, false}, {"le64", 8, false}, {"be32", 4, true}, {"be64", 8, true}}};
  if (options.symbol->size() > 1) fail((*options.symbol)[1].where, "symbol takes one value here, not a list");
  const std::string* asked = options.symbol.given() ? &options.symbol->front().text : nullptr;
  std::vector<Decoding> decodings;
  for (const Encoding& encoding : encodings) {
    if (file.text.size() % encoding.bytes != 0 || (asked && *asked != encoding.name)) continue;
    read::Array array = decode(file, encoding);
    if (!apply_shape(array, options)) continue;
    if (asked) return read_matrix_array(array, options);
    const std::vector<MatrixLayout> layouts = matrix_layouts(array, options);
    if (!layouts.empty() && layouts[0].structured()) decodings.push_back(judge(encoding, layouts[0]));
  }
  keep_likeliest(decodings);
  std::vector<Reading> readings;
  for (const Decoding& decoding : decodings) {
    read::Array array = decode(file, decoding.encoding);
    apply_shape(array, options);
    for (Reading& reading : read_matrix_array(array, options)) {
      if (decodings.size() > 1) {
        reading.add_choice(fmt::format("symbol = \"{}\"", decoding.encoding.name),
                           "these bytes do not show the width and the byte order of their words");
      }
      readings.push_back(std::move(reading));
    }
  }
  if (!readings.empty()) return readings;
  fail(file.whole(),
       "these {} bytes do not show themselves to be whole matrices of 32-bit or 64-bit words\n"
       "note: if none is missing, give the width and byte order as symbol (le32, le64, be32 or be64), and set columns",
       file.text.size());
}

}  // namespace warptab::sobol
