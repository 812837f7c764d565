#include "read/binary/npy.hpp"

#include <algorithm>
#include <warptab/detail/lut/arithmetic.hpp>

#include "base/limits.hpp"
#include "read/binary/byte_order.hpp"
#include "read/text/numeral.hpp"

namespace warptab::read {
namespace {

constexpr std::size_t npos = std::string_view::npos;

struct Element {
  /// The kind and size, as in the header.
  std::string_view code;
  Scalar type;
  /// What else numpy.dtype calls it on every platform.
  std::string_view aliases;
  bool big_endian = false;

  std::size_t bytes() const { return code[1] - '0'; }
};

Number number_of(std::string_view bytes, const Element& element) {
  const std::uint64_t word = unsigned_of(bytes, element.big_endian);
  if (element.type == Scalar::f16) return Number::of_real(exact::from_half(static_cast<u16>(word)), 0);
  if (element.type == Scalar::f32) return Number::of_real(std::bit_cast<float>(static_cast<std::uint32_t>(word)), 0);
  if (element.type == Scalar::f64) return Number::of_real(std::bit_cast<double>(word), 0);
  if (element.code[0] == 'b') return Number::of_integer(word != 0 ? 1 : 0, 0);
  const std::size_t bits = 8 * bytes.size();
  const bool negative = element.code[0] == 'i' && word >> (bits - 1) != 0;
  return Number::of_integer(negative ? Integer{word} - (Integer{1} << bits) : Integer{word}, 0);
}

/// The header is a Python dictionary. Gives what follows a key and its colon.
std::string_view value_of(const SourceFile& file, std::string_view header, std::string_view key) {
  const auto find = [&](std::size_t from) {
    return std::min(header.find(fmt::format("'{}'", key), from), header.find(fmt::format("\"{}\"", key), from));
  };
  const std::size_t at = find(0);
  if (at != npos && find(at + 1) != npos) fail(file.whole(), "the .npy header is damaged: it has '{}' twice", key);
  const std::string_view rest = at == npos ? "" : trim_blanks(header.substr(at + key.size() + 2));
  if (!rest.starts_with(':')) fail(file.whole(), "the .npy header is damaged: it has no '{}'", key);
  return trim_blanks(rest.substr(1));
}

Element element_of(const SourceFile& file, std::string_view value) {
  using enum detail::scalar;
  static constexpr Element known[] = {{"f2", f16, "e float16"}, {"f4", f32, "f float32"}, {"f8", f64, "d float64"},
                                      {"b1", u8, "? bool"},     {"i1", i8, "b int8"},     {"i2", i16, "h int16"},
                                      {"i4", i32, "i int32"},   {"i8", i64, "q int64"},   {"u1", u8, "B uint8"},
                                      {"u2", u16, "H uint16"},  {"u4", u32, "I uint32"},  {"u8", u64, "Q uint64"}};
  const bool quoted = value.starts_with('\'') || value.starts_with('"');
  const std::string_view name = quoted ? value.substr(1, std::min<std::size_t>(value.find(value[0], 1) - 1, 16)) : "";
  const std::string_view code = name.substr(name.find_first_of("<>=|") == 0 ? 1 : 0);
  for (Element element : known) {
    element.big_endian = name.starts_with('>');
    if (code == element.code || among(code, element.aliases)) return element;
  }
  fail(file.whole(),
       "the array's dtype is {}, but it must be a plain integer or float of at most 64 bits\n"
       "note: convert the array with astype before saving it",
       quoted ? fmt::format("'{}'", name) : "structured");
}

std::vector<std::size_t> shape_of(const SourceFile& file, std::string_view value) {
  if (!value.starts_with('(') || value.find(')') == npos) fail(file.whole(), "the .npy header's shape is damaged");
  std::string_view rest = trim_blanks(value.substr(1, value.find(')') - 1));
  std::vector<std::size_t> shape;
  for (std::uint64_t entries = 1; !rest.empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    std::string_view digits = trim_blanks(rest.substr(0, comma));
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Python 2 wrote long integers so.
    const Number extent = parse_numeral(digits);
    if (extent.real() * entries > limits::entries) {
      fail(file.whole(), "the array's shape exceeds the limit of {} entries", limits::entries);
    }
    if (digits.empty() || !std::ranges::all_of(digits, is_digit))
      fail(file.whole(), "the .npy header's shape is damaged");
    if (extent.bits == 0) fail(file.whole(), "the array is empty");
    if (std::ssize(shape) == limits::nesting)
      fail(file.whole(), "the shape exceeds the nesting limit of {}", limits::nesting);
    shape.push_back(extent.bits);
    entries *= extent.bits;
    rest = trim_blanks(rest.substr(std::min(comma + 1, rest.size())));
  }
  if (shape.empty()) fail(file.whole(), "the file holds a single number, not an array");
  return shape;
}

/// Takes the header off the front of the file's bytes, and puts it on one line.
std::string take_header(const SourceFile& file, std::string_view& bytes) {
  if (bytes.starts_with("PK")) fail(file.whole(), "this is a .npz archive; give it that ending");
  if (!bytes.starts_with("\x93NUMPY")) fail(file.whole(), "this is no .npy file; write it with numpy.save");
  if (bytes.size() < 12) fail(file.whole(), "the file ends inside its header");
  const int version = static_cast<unsigned char>(bytes[6]);
  const int minor = static_cast<unsigned char>(bytes[7]);
  if (version < 1 || version > 3 || minor != 0) {
    fail(file.whole(), "the .npy version is {}.{}, but only 1.0, 2.0 and 3.0 are known", version, minor);
  }
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t length = unsigned_of(bytes.substr(8, start - 8), false);
  if (start + length > bytes.size()) fail(file.whole(), "the file ends inside its header");
  std::string header(bytes.substr(start, length));
  std::ranges::replace_if(
      header, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  bytes.remove_prefix(start + length);
  return header;
}

}  // namespace

Dataset read_npy(const SourceFile& file, std::string_view bytes) {
  std::string_view data = bytes;
  const std::string header = take_header(file, data);
  const Element element = element_of(file, value_of(file, header, "descr"));
  const std::string_view order = value_of(file, header, "fortran_order");
  const bool fortran = order.starts_with("True");
  if (!fortran && !order.starts_with("False")) fail(file.whole(), "the .npy header's fortran_order is damaged");

  Dataset dataset{file.path.stem().string(), file.whole(), &file, element.type};
  dataset.shape = shape_of(file, value_of(file, header, "shape"));
  const std::size_t entries = count_entries(dataset.shape);
  const std::size_t size = element.bytes();
  if (data.size() != entries * size) {
    fail(file.whole(), "the header promises {} values in {} bytes, but {} bytes follow it\nnote: {}", entries,
         entries * size, data.size(),
         data.size() < entries * size ? "the file is cut short; save or copy it again" : "save one array to a file");
  }
  dataset.values = {entries, [=](std::size_t index) { return number_of(data.substr(index * size, size), element); }};
  if (fortran) dataset.values = from_column_major(dataset.values, dataset.shape);
  return dataset;
}

}  // namespace warptab::read
