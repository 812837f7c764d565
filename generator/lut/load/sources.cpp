#include "lut/load/sources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "lut/load/layouts.hpp"
#include "lut/load/sheet.hpp"
#include "read/containers/containers.hpp"
#include "read/containers/python_formats.hpp"
#include "read/source/source.hpp"
#include "read/text/cube.hpp"
#include "read/text/line_ranges.hpp"

namespace warptab::lut {
namespace {

using read::Dataset;

/// Puts a member's number for {}, or with leading zeros for {:03}.
KeyValue for_member(KeyValue value, std::uint64_t member) {
  for (int digits = 1; digits <= 9; ++digits) {
    const std::string mark = digits == 1 ? "{}" : fmt::format("{{:0{}}}", digits);
    for (std::size_t at = 0; (at = value.text.find(mark, at)) != std::string::npos;) {
      value.text.replace(at, mark.size(), fmt::format("{:0{}}", member, digits));
    }
  }
  return value;
}

bool varies(const KeyValue& value) { return for_member(value, 0).text != value.text; }

struct MemberRange {
  std::uint64_t first, count;
};

MemberRange member_range(const manifest::LutOptions& options) {
  const std::vector<KeyValue>& sources = *options.source;
  const std::vector<KeyValue>& members = options.members.values();
  if (members.empty()) return {0, sources.size()};
  if (members.size() != 2 || members[0].whole() > members[1].whole() || members[1].whole() >= limits::entries) {
    fail(members[0].where, "members is the first and the last member's number, as in [0, 99], below the limit of {}",
         limits::entries);
  }
  const std::uint64_t count = members[1].whole() - members[0].whole() + 1;
  if (sources.size() > 1 && sources.size() != count) {
    fail(members[0].where, "members numbers {} tables, but source lists {}", count, sources.size());
  }
  return {members[0].whole(), count};
}

[[noreturn]] void refuse_several_arrays(Location where, std::string_view names) {
  fail(where,
       "the file holds several arrays: {}\nnote: choose one with the key symbol, or list the knots and then the values",
       names);
}

Dataset only_array(Datasets arrays) {
  if (arrays.size() > 1) refuse_several_arrays(arrays[1].declared, read::list_datasets(arrays));
  if (arrays[0].problem) throw Error(*arrays[0].problem);
  return std::move(arrays[0]);
}

class SourceReader {
 public:
  SourceReader(const manifest::LutOptions& options, MemberRange members, Inputs& inputs)
      : options_(options), members_(members), inputs_(inputs) {}

  SourceGrid grid(const KeyValue& source, std::uint64_t member) {
    if (holds_arrays(source)) return grid_of(arrays(source, member), member);
    const SourceFile& file = text_of(source, member);
    if (read::is_cube(source.path())) {
      refuse_text_keys("a .cube file");
      refuse_keys({&options_.shape, &options_.axis_files, &options_.transposed}, "a .cube file");
      return grid_of_cube(file, options_);
    }
    if (options_.axes.given() || options_.blocks.given()) return grid_of_blocks(file, options_);
    read::TextTable table = read::read_text(read::keep_lines(file, *options_.lines, inputs_), text_options());
    if (!options_.axis_files.given()) return grid_of_text(std::move(table), options_);
    table.require_rows();
    Datasets values = as_arrays(table, options_);
    apply_shape(values, options_);
    notes_ = table.notes;
    return grid_of(values, member);
  }

  /// A family in one array, whose first subscript is the member.
  std::vector<SourceGrid> slices(const KeyValue& source) {
    Datasets parts = holds_arrays(source) ? arrays(source, members_.first) : Datasets();
    if (parts.empty() || parts.back().shape.size() < 2 || parts.back().shape[0] != members_.count) {
      fail(options_.members.where(),
           "members needs {{}} in source or symbol, a list of {0} sources, or an array of {0} rows", members_.count);
    }
    Dataset& slice = parts.back();
    const read::Numbers whole = slice.values;
    slice.shape.erase(slice.shape.begin());
    if (!slice.lower_bounds.empty()) slice.lower_bounds.erase(slice.lower_bounds.begin());
    if (!slice.dimensions.empty()) slice.dimensions.erase(slice.dimensions.begin());
    std::vector<SourceGrid> grids;
    for (std::size_t index = 0; index < members_.count; ++index) {
      slice.values = whole.slice(index * (whole.size() / members_.count), whole.size() / members_.count);
      grids.push_back(grid_of(parts, members_.first + index));
    }
    return grids;
  }

 private:
  bool holds_arrays(const KeyValue& source) const {
    // Keys that name lines reach into any text, such as Octave's or JSON.
    const bool by_lines = options_.lines.given() || options_.axes.given();
    return read::is_source_code(source, code_options_) || (!by_lines && read::is_container(source.path()));
  }

  void refuse_text_keys(std::string_view subject) const {
    refuse_keys(
        {&options_.header, &options_.delimiter, &options_.decimal, &options_.axes, &options_.blocks, &options_.lines},
        subject);
  }

  std::vector<KeyValue> symbols(std::uint64_t member) const {
    std::vector<KeyValue> symbols;
    for (const KeyValue& symbol : *options_.symbol) symbols.push_back(for_member(symbol, member));
    return symbols;
  }

  const SourceFile& text_of(const KeyValue& source, std::uint64_t member) {
    if (read::is_workbook(source.path())) {
      refuse_keys({&options_.delimiter}, "a workbook");
      return read::read_sheet(source, symbols(member), inputs_);
    }
    refuse_keys({&options_.symbol}, "a file of rows of text");
    return inputs_.text(source.path(), source.where);
  }

  read::TextOptions text_options() const {
    read::TextOptions text = options_.text_options();
    text.may_be_matrix = !options_.axis_files.given();
    const auto is_first_column = [](const KeyValue& column) { return column.text == "1"; };
    text.keeps_index = *options_.layout == FileLayout::matrix ||
                       std::ranges::any_of(*options_.inputs, is_first_column) ||
                       std::ranges::any_of(*options_.outputs, is_first_column);
    return text;
  }

  SourceGrid grid_of(const Datasets& arrays, std::uint64_t member) {
    // A matrix that Octave saved as text gives what the same rows give without Octave's comments.
    const bool saved_as_rows =
        arrays.size() == 1 && arrays[0].shape.size() == 2 && saved_by_octave_ && !options_.shape.given();
    SourceGrid grid = options_.axis_files.given() ? grid_on_knots(knots_from_files(member), arrays, options_)
                      : saved_as_rows             ? grid_of_rows(as_rows(arrays), options_)
                                                  : grid_of_arrays(arrays, options_);
    grid.notes.insert(grid.notes.begin(), notes_.begin(), notes_.end());
    return grid;
  }

  Datasets knots_from_files(std::uint64_t member) {
    refuse_keys({&options_.inputs, &options_.domain}, "a table whose knots are in axis_files");
    if (*options_.layout != FileLayout::automatic && *options_.layout != FileLayout::array) {
      refuse_keys({&options_.layout}, "a table whose knots are in axis_files");
    }
    if (!knots_.empty() && std::ranges::none_of(*options_.axis_files, varies)) return knots_;
    knots_.clear();
    for (const KeyValue& name : *options_.axis_files) knots_.push_back(read_knots(for_member(name, member)));
    return knots_;
  }

  Dataset read_knots(const KeyValue& source) {
    if (read::is_container(source.path())) {
      const Datasets arrays = read::read_container(source, {}, inputs_);
      if (arrays.size() == 1 && (arrays[0].problem || arrays[0].is_vector())) return only_array(arrays);
      fail(source.where, "'{}' must hold one vector of knots, but it has {}", source.text, read::list_datasets(arrays));
    }
    const SourceFile& file = read::is_workbook(source.path()) ? read::read_sheet(source, {}, inputs_)
                                                              : inputs_.text(source.path(), source.where);
    const read::TextTable table = read::read_text(file, {.decimal = options_.text_options().decimal});
    table.require_rows();
    return as_array(table);
  }

  Datasets arrays(const KeyValue& source, std::uint64_t member) {
    const bool is_code = read::is_source_code(source, code_options_);
    refuse_text_keys(is_code ? "source code" : "a file of arrays");
    if (options_.axis_files.given()) refuse_keys({&options_.outputs}, "arrays of values");
    const bool fresh = source.path() != std::exchange(path_, source.path());
    Datasets chosen = is_code ? arrays_of_code(source, member, fresh) : arrays_of_container(source, member, fresh);
    saved_by_octave_ = !is_code && !chosen[0].file->line_starts.empty();
    apply_shape(chosen, options_);
    return chosen;
  }

  bool members_share_file() const {
    return options_.source->size() == 1 && !varies(options_.source->front()) &&
           std::ranges::any_of(*options_.symbol, varies);
  }

  /// The symbols of this member or, where members share a file, of all.
  std::vector<KeyValue> symbols_in_file(std::uint64_t member) const {
    if (!members_share_file()) return symbols(member);
    if (members_.count > limits::dimensions) fail(options_.members.where(), "a file cannot hold so many members");
    std::vector<KeyValue> all;
    for (std::uint64_t index = 0; index < members_.count; ++index) {
      std::ranges::copy(symbols(members_.first + index), std::back_inserter(all));
    }
    return all;
  }

  /// Python is slow to start, so where members share a file, the first fetches the arrays of all.
  Datasets arrays_of_container(const KeyValue& source, std::uint64_t member, bool fresh) {
    if (!options_.symbol.given()) return {only_array(read::read_container(source, {}, inputs_))};
    if (!members_share_file()) return read::read_container(source, symbols(member), inputs_);
    if (fresh) datasets_ = read::read_container(source, symbols_in_file(member), inputs_);
    const auto first =
        datasets_.begin() + static_cast<std::ptrdiff_t>(member - members_.first) * std::ssize(*options_.symbol);
    return {first, first + std::ssize(*options_.symbol)};
  }

  Datasets arrays_of_code(const KeyValue& source, std::uint64_t member, bool fresh) {
    if (fresh) {
      code_options_.symbols.clear();
      for (const KeyValue& name : symbols_in_file(member)) code_options_.symbols.push_back(name.text);
      arrays_ = read::read_source(inputs_.text(source.path(), source.where), inputs_, code_options_);
    }
    std::vector<KeyValue> names = symbols(member);
    if (names.empty()) {
      if (arrays_.empty())
        fail(source.where,
             "'{}' gives values to no array of numbers\n"
             "note: if C, C++ or Python code computes the table, set run = true and name it in symbol",
             source.path().string());
      std::vector<std::string> all;
      for (const read::Array& array : arrays_) all.push_back(describe(array));
      if (all.size() > 1) refuse_several_arrays(arrays_[1].declared, fmt::to_string(fmt::join(all, ", ")));
      names.push_back({arrays_[0].name, source.where});
    }
    Datasets chosen;
    notes_.clear();
    for (const KeyValue& name : names) {
      const read::Array& array = read::find_array(arrays_, name.text, name.where);
      chosen.push_back(read::to_dataset(array));
    }
    return chosen;
  }

  const manifest::LutOptions& options_;
  read::SourceOptions code_options_ = options_.source_options();
  MemberRange members_;
  Inputs& inputs_;
  /// About the file that was read last.
  std::vector<std::string> notes_;
  bool saved_by_octave_ = false;
  /// The last file of arrays and what it holds, which the next member may share.
  std::filesystem::path path_;
  std::vector<read::Array> arrays_;
  Datasets datasets_;
  Datasets knots_;
};

}  // namespace

std::vector<SourceGrid> read_grids(const manifest::LutOptions& options, Inputs& inputs) {
  const std::vector<KeyValue>& sources = *options.source;
  if (sources.empty()) fail(options.where(), "the table '{}' needs a source or a formula", options.name);
  const bool numbered = varies(sources[0]) || std::ranges::any_of(*options.symbol, varies);
  if (numbered && !options.members.given()) {
    fail(sources[0].where, "{{}} stands for a member's number; give the first and last, as in members = [0, 99]");
  }
  const MemberRange members = member_range(options);
  SourceReader reader(options, members, inputs);
  if (!numbered && sources.size() != members.count) return reader.slices(sources[0]);

  std::vector<SourceGrid> grids;
  std::size_t entries = 0;
  for (std::uint64_t index = 0; index < members.count; ++index) {
    const KeyValue source = for_member(sources[sources.size() == 1 ? 0 : index], members.first + index);
    entries += grids.emplace_back(reader.grid(source, members.first + index)).values.size();
    if (entries > limits::entries) fail(source.where, "the table exceeds the limit of {} entries", limits::entries);
  }
  return grids;
}

}  // namespace warptab::lut
