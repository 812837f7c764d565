// Writes tables as programs hold them, and reads them back.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "sobol/load/load.hpp"
#include "support/support.hpp"

namespace warptab::testing {

using Row = std::vector<std::uint64_t>;
using Rows = std::vector<Row>;
using Keys = std::map<std::string, std::string>;

/// A line of Joe and Kuo's file. Degree 0 is the identity.
struct Line {
  int s;
  std::uint64_t a;
  Row m;

  std::uint64_t full() const { return s == 0 ? 1 : (std::uint64_t{1} << s) + 2 * a + 1; }

  /// Equations 1 and 2 of Joe and Kuo's notes, written apart from the product's recurrence.
  Row all_m(int columns) const {
    Row all = s == 0 ? Row(columns, 1) : m;
    for (int k = static_cast<int>(all.size()); k < columns; ++k) {
      std::uint64_t next = all[k - s] ^ all[k - s] << s;
      for (int i = 1; i < s; ++i) next ^= (a >> (s - 1 - i) & 1) * (all[k - i] << i);
      all.push_back(next);
    }
    all.resize(columns);
    return all;
  }
};

/// The first dimensions of the shipped file, parsed here.
inline std::vector<Line> joe_kuo_lines(std::size_t dimensions) {
  static const std::string file = read_file(source_path("tables/joe-kuo.txt"));
  std::istringstream text(file.substr(file.find("\np m\n") + 4, 130 * dimensions));
  std::vector<Line> lines(dimensions);
  for (std::size_t d = 1; d < dimensions; ++d) {
    std::uint64_t polynomial = 0;
    text >> polynomial;
    lines[d].s = static_cast<int>(std::bit_width(polynomial)) - 1;
    lines[d].a = (polynomial - (std::uint64_t{1} << lines[d].s)) / 2;
    lines[d].m.resize(lines[d].s);
    for (std::uint64_t& m : lines[d].m) text >> m;
  }
  return lines;
}

inline Rows words_of(const std::vector<Line>& lines, int bits = 32, int columns = 32) {
  Rows rows;
  for (const Line& line : lines) {
    Row& row = rows.emplace_back(line.all_m(columns));
    for (int k = 0; k < columns; ++k) row[k] = row[k] << (63 - k) >> (64 - bits);
  }
  return rows;
}

inline Rows rows_of(const sobol::Matrices& matrices) {
  Rows rows;
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) rows.emplace_back(matrices[d].begin(), matrices[d].end());
  return rows;
}

inline Rows transposed(const Rows& rows) {
  Rows columns(rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) columns[k].push_back(row[k]);
  }
  return columns;
}

inline Row flattened(const Rows& rows) {
  Row all;
  for (const Row& row : rows) all.insert(all.end(), row.begin(), row.end());
  return all;
}

inline std::string text_lines(const Rows& rows, std::string_view separator = ",") {
  std::string text;
  for (const Row& row : rows) text += fmt::format("{}\n", fmt::join(row, separator));
  return text;
}

inline std::string c_array(std::string_view name, const Row& row) {
  return fmt::format("const unsigned long long {}[] = {{{:#x}}};\n", name, fmt::join(row, ", "));
}

/// Row r stands on line r + 2. Short rows are left to the compiler to fill.
inline std::string c_array(std::string_view name, const Rows& rows) {
  std::size_t longest = 0;
  std::string body;
  for (const Row& row : rows) {
    longest = std::max(longest, row.size());
    body += fmt::format("  {{{:#x}}},\n", fmt::join(row, ", "));
  }
  return fmt::format("const unsigned long long {}[{}][{}] = {{\n{}}};\n", name, rows.size(), longest, body);
}

/// Dimension d stands on line d.
inline std::string joe_kuo_text(const std::vector<Line>& lines) {
  std::string text = "d s a m_i\n";
  for (std::size_t d = 1; d < lines.size(); ++d) {
    text += fmt::format("{} {} {} {}\n", d + 1, lines[d].s, lines[d].a, fmt::join(lines[d].m, " "));
  }
  return text;
}

class TableFiles : public ::testing::Test {
 protected:
  manifest::SobolOptions options_for(const std::string& source, const Keys& keys = {}) const {
    manifest::SobolOptions options;
    options.source.set({KeyValue{source}});
    for (const auto& [key, value] : keys) options.key(key).set(value);
    return options;
  }

  std::vector<sobol::Reading> readings(const std::string& name, std::string_view text, const Keys& keys = {}) {
    return sobol::read_matrices(options_for(scratch.write(name, text), keys), inputs);
  }

  /// Throws unless there is exactly one reading.
  Rows read(const std::string& name, std::string_view text, const Keys& keys = {}) {
    const std::vector<sobol::Reading> all = readings(name, text, keys);
    if (all.size() > 1) sobol::refuse_readings(all);
    return rows_of(all[0].matrices);
  }

  std::string error(const std::string& name, std::string_view text, const Keys& keys = {}) {
    return error_of([&] { read(name, text, keys); });
  }

  Scratch scratch;
  Inputs inputs;
};

}  // namespace warptab::testing
