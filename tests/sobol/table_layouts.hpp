// One table in each of the layouts that programs use.
#pragma once

#include <functional>
#include <random>

#include "sobol/gf2.hpp"
#include "support/npy.hpp"
#include "table_files.hpp"

namespace warptab::testing {

using Lines = std::vector<Line>;

inline Rows each_word(Rows rows, const std::function<std::uint64_t(std::uint64_t)>& change) {
  for (Row& row : rows) std::ranges::transform(row, row.begin(), change);
  return rows;
}

inline Rows mirror(const Rows& rows, int bits = 32) {
  return each_word(rows, [bits](std::uint64_t word) { return sobol::mirrored(word, bits); });
}

inline Rows random_net(std::size_t dimensions, std::size_t columns, int bits) {
  std::mt19937_64 random(dimensions);
  return each_word(Rows(dimensions, Row(columns)), [&](std::uint64_t) { return random() >> (64 - bits); });
}

inline std::string raw_bytes(const Rows& rows, int bytes, bool big_endian = false) {
  std::string raw;
  for (const std::uint64_t word : flattened(rows)) {
    for (int i = 0; i < bytes; ++i) raw += static_cast<char>(word >> 8 * (big_endian ? bytes - 1 - i : i));
  }
  return raw;
}

/// One value for each dimension from `first` on.
template <class Field>
auto each_line(const Lines& lines, std::size_t first, Field field) {
  std::vector<std::decay_t<std::invoke_result_t<Field, const Line&>>> all;
  for (const Line& line : std::span(lines).subspan(first)) all.push_back(std::invoke(field, line));
  return all;
}

inline Rows padded_m(const Lines& lines, std::size_t first, std::uint64_t padding = 0) {
  Rows rows = each_line(lines, first, &Line::m);
  for (Row& row : rows) row.resize(lines.back().s, padding);
  return rows;
}

inline Row degrees(const Lines& lines, std::size_t first) {
  return each_line(lines, first, [](const Line& line) -> std::uint64_t { return line.s; });
}

inline std::string grouped_with_pointers(const Lines& lines) {
  std::string text;
  std::vector<std::string> groups;
  std::vector<std::string> lists;
  for (int s = 1; s <= lines.back().s; ++s) {
    text += fmt::format("const long {}[] = {{", groups.emplace_back(fmt::format("g{}", s)));
    for (const Line& line : lines) text += line.s == s ? fmt::format("{}, ", line.a) : "";
    text += "-1};\n";
  }
  for (std::size_t d = 1; d < lines.size(); ++d) {
    text += fmt::format("const long {}[] = {{{}, 0}};\n", lists.emplace_back(fmt::format("m{}", d)),
                        fmt::join(lines[d].m, ", "));
  }
  return fmt::format("{}const long* const a[] = {{{}}};\nconst long* const m[] = {{{}}};\n", text,
                     fmt::join(groups, ", "), fmt::join(lists, ", "));
}

struct TableFile {
  std::string name;
  std::string text;
};

/// The layouts of well-known programs, by the arrays that they declare.
inline std::vector<TableFile> starting_value_files(const Lines& lines) {
  Rows records;
  Rows short_records;
  for (const Line& line : lines) {
    records.push_back(flattened({{records.size() + 1, static_cast<std::uint64_t>(line.s), line.a}, line.m}));
    if (line.s > 0) short_records.push_back(flattened({{line.full()}, line.m}));
  }
  const std::string full = c_array("p", each_line(lines, 0, &Line::full));
  const std::string full_from_2 = c_array("p", each_line(lines, 1, &Line::full));
  const std::string inner = c_array("a", each_line(lines, 1, &Line::a));
  const std::string stated = inner + c_array("s", degrees(lines, 1));
  const Rows interleaved = transposed(each_line(lines, 1, [&](const Line& l) { return l.all_m(lines.back().s); }));
  return {
      {"joe-kuo.txt", joe_kuo_text(lines)},
      {"records.c", c_array("t", records)},
      {"polynomial-first.csv", text_lines(short_records)},
      {"rows.c", full + c_array("m", padded_m(lines, 0))},
      {"columns.c", full + c_array("s", degrees(lines, 0)) + c_array("m", transposed(padded_m(lines, 0)))},
      {"columns-from-2.c", full_from_2 + c_array("m", transposed(padded_m(lines, 1)))},
      {"flat.c", full_from_2 + c_array("m", flattened(padded_m(lines, 1)))},
      {"packed.c", stated + c_array("m", flattened(each_line(lines, 1, &Line::m)))},
      {"by-length.c", inner + c_array("m", padded_m(lines, 1))},
      {"interleaved.c", stated + c_array("m", flattened(interleaved))},
      {"ones.c", full + c_array("m", padded_m(lines, 0, 1))},
      {"run.c", c_array("t", flattened(records))},
      {"pointers.c", grouped_with_pointers(lines)},
  };
}

/// Left-aligned starting values in rows of `room` words, beside their polynomials.
inline std::vector<TableFile> aligned_files(const Lines& lines, int bits, int room) {
  Rows rows = words_of(lines, bits, room);
  Rows records;
  for (std::size_t d = 0; d < rows.size(); ++d) {
    std::fill(rows[d].begin() + std::max(lines[d].s, 1), rows[d].end(), 0);
    if (d > 0) records.push_back(flattened({{d + 1, degrees(lines, d).front(), lines[d].a}, rows[d]}));
  }
  const std::string full = c_array("p", each_line(lines, 0, &Line::full));
  return {
      {"aligned-rows.c", full + c_array("v", rows)},
      {"aligned-columns.c", full + c_array("v", transposed(rows))},
      {"aligned-flat.c", full + c_array("v", flattened(rows))},
      {"aligned-from-2.c",
       c_array("p", each_line(lines, 1, &Line::full)) + c_array("v", Rows(rows.begin() + 1, rows.end()))},
      {"aligned-records.c", c_array("t", records)},
      {"aligned-records.txt", text_lines(records, " ")},
  };
}

inline std::vector<TableFile> matrix_files(const Rows& rows, int bits) {
  Rows numbered;
  Rows one_based = {Row(rows[0].size() + 1)};
  for (const Row& row : rows) {
    numbered.push_back(flattened({{numbered.size() + 1}, row}));
    one_based.push_back(flattened({{0}, row}));
  }
  const int bytes = bits > 32 ? 8 : 4;
  const std::string shape = fmt::format("({}, {})", rows.size(), rows[0].size());
  return {
      {"rows.c", c_array("t", rows)},
      {"columns.c", c_array("t", transposed(rows))},
      {"flat.c", c_array("t", flattened(rows))},
      {"flat-columns.c", c_array("t", flattened(transposed(rows)))},
      {"one-based.c", c_array("t", one_based)},
      {"rows.csv", text_lines(rows)},
      {"columns.txt", text_lines(transposed(rows), " ")},
      {"numbered.csv", text_lines(numbered)},
      {"little.bin", raw_bytes(rows, bytes)},
      {"big.dat", raw_bytes(rows, bytes, true)},
      {"signed.npy", npy_file(fmt::format("'<i{}'", bytes), shape, raw_bytes(rows, bytes))},
  };
}

}  // namespace warptab::testing
