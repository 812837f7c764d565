#include "lut/load/sources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "lut/load/layouts.hpp"
#include "read/binary/npy.hpp"
#include "read/source/source.hpp"
#include "read/text/cube.hpp"

namespace warptab::lut {
namespace {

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

class SourceReader {
 public:
  SourceReader(const manifest::LutOptions& options, Inputs& inputs) : options_(options), inputs_(inputs) {}

  SourceGrid grid(const KeyValue& source, std::uint64_t member) {
    if (holds_arrays(source)) return noted_grid(arrays(source, member));
    refuse_keys({&options_.symbol}, "a file that is not source code");
    const SourceFile& file = inputs_.text(source.path(), source.where);
    if (read::is_cube(source.path())) {
      refuse_text_keys("a .cube file");
      return grid_of_cube(file, options_);
    }
    read::TextTable table = read::read_text(file, options_.text_options());
    if (options_.axes.given() || options_.blocks.given()) return grid_of_blocks(table, options_);
    return grid_of_rows(std::move(table), options_);
  }

  /// A family in one array, whose first subscript is the member.
  std::vector<SourceGrid> slices(const KeyValue& source, std::uint64_t members) {
    std::vector<const read::Array*> parts = holds_arrays(source) ? arrays(source, 0) : decltype(parts){};
    if (parts.empty() || parts.back()->shape.size() < 2 || parts.back()->rows() != members) {
      fail(options_.members.where(),
           "members needs {{}} in source or symbol, a list of {0} sources, or an array of {0} rows", members);
    }
    const read::Array& whole = *parts.back();
    read::Array slice = whole;
    slice.shape.erase(slice.shape.begin());
    parts.back() = &slice;
    std::vector<SourceGrid> grids;
    for (std::size_t member = 0; member < members; ++member) {
      slice.values.assign(whole.row(member).begin(), whole.row(member).end());
      grids.push_back(noted_grid(parts));
    }
    return grids;
  }

 private:
  static bool holds_arrays(const KeyValue& source) {
    return read::is_npy(source.path()) || read::is_source_code(source.path());
  }

  SourceGrid noted_grid(const std::vector<const read::Array*>& parts) const {
    SourceGrid grid = grid_of_arrays(parts, options_);
    for (const read::Array* array : parts) read::note_hand_over(*array, options_.expect.given(), grid.notes);
    return grid;
  }

  void refuse_text_keys(std::string_view subject) const {
    refuse_keys({&options_.header, &options_.delimiter, &options_.decimal, &options_.axes, &options_.blocks}, subject);
  }

  std::vector<const read::Array*> arrays(const KeyValue& source, std::uint64_t member) {
    const bool npy = read::is_npy(source.path());
    refuse_text_keys(npy ? "a .npy file" : "source code");
    if (npy) refuse_keys({&options_.symbol}, "a .npy file");
    if (source.path() != path_) {
      path_ = source.path();
      arrays_.clear();
      if (npy) arrays_.push_back(read::read_npy(inputs_.binary(path_, source.where)));
      if (!npy) arrays_ = read::read_source(inputs_.text(path_, source.where), inputs_);
    }
    std::vector<const read::Array*> chosen;
    for (const KeyValue& symbol : *options_.symbol) {
      chosen.push_back(&read::find_array(arrays_, for_member(symbol, member).text, symbol.where));
    }
    return chosen.empty() ? std::vector{&only_array(source)} : chosen;
  }

  const read::Array& only_array(const KeyValue& source) const {
    if (arrays_.empty()) fail(source.where, "'{}' gives values to no array of numbers", path_.string());
    if (arrays_.size() == 1) return read::find_array(arrays_, arrays_[0].name, source.where);
    std::vector<std::string> names;
    for (const read::Array& array : arrays_) names.push_back(describe(array));
    fail(arrays_[1].declared,
         "the file holds several arrays: {}\nnote: choose one with the key symbol, or list the knots and then the "
         "values",
         fmt::join(names, ", "));
  }

  const manifest::LutOptions& options_;
  Inputs& inputs_;
  /// The last file of arrays, which the next member may share.
  std::filesystem::path path_;
  std::vector<read::Array> arrays_;
};

/// The first member's number and how many there are.
std::pair<std::uint64_t, std::uint64_t> member_range(const manifest::LutOptions& options) {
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

}  // namespace

std::vector<SourceGrid> read_grids(const manifest::LutOptions& options, Inputs& inputs) {
  const std::vector<KeyValue>& sources = *options.source;
  if (sources.empty()) fail(options.where(), "the table '{}' needs a source or a formula", options.name);
  const bool numbered = varies(sources[0]) || std::ranges::any_of(*options.symbol, varies);
  if (numbered && !options.members.given()) {
    fail(sources[0].where, "{{}} stands for a member's number; give the first and last, as in members = [0, 99]");
  }
  const auto [first, count] = member_range(options);
  SourceReader reader(options, inputs);
  if (!numbered && sources.size() != count) return reader.slices(sources[0], count);

  std::vector<SourceGrid> grids;
  for (std::uint64_t index = 0; index < count; ++index) {
    const KeyValue source = for_member(sources[sources.size() == 1 ? 0 : index], first + index);
    if (grids.emplace_back(reader.grid(source, first + index)).values.size() * count > limits::entries) {
      fail(source.where, "the table exceeds the limit of {} entries", limits::entries);
    }
  }
  return grids;
}

}  // namespace warptab::lut
