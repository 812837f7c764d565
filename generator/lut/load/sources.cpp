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

using manifest::Value;

/// Puts a member's number for {}, or with leading zeros for {:03}.
Value for_member(Value value, std::uint64_t member) {
  for (int digits = 1; digits <= 9; ++digits) {
    const std::string mark = digits == 1 ? "{}" : fmt::format("{{:0{}}}", digits);
    for (std::size_t at = 0; (at = value.text.find(mark, at)) != std::string::npos;) {
      value.text.replace(at, mark.size(), fmt::format("{:0{}}", member, digits));
    }
  }
  return value;
}

bool varies(const Value& value) { return for_member(value, 0).text != value.text; }

class SourceReader {
 public:
  SourceReader(const manifest::Settings& settings, Inputs& inputs) : settings_(settings), inputs_(inputs) {}

  SourceGrid grid(const Value& source, std::uint64_t member) {
    if (holds_arrays(source)) return noted_grid(arrays(source, member));
    refuse_keys(settings_, {"symbol"}, "a file that is not source code");
    const SourceFile& file = inputs_.text(source.path(), source.where);
    if (read::is_cube(source.path())) {
      refuse_text_keys("a .cube file");
      return grid_of_cube(file, settings_);
    }
    read::TextTable table = read::read_text(file, settings_);
    if (settings_.has("axes") || settings_.has("blocks")) return grid_of_blocks(table, settings_);
    return grid_of_rows(std::move(table), settings_);
  }

  /// A family in one array, whose first subscript is the member.
  std::vector<SourceGrid> slices(const Value& source, std::uint64_t members) {
    std::vector<const read::Array*> parts = holds_arrays(source) ? arrays(source, 0) : decltype(parts){};
    if (parts.empty() || parts.back()->shape.size() < 2 || parts.back()->rows() != members) {
      fail(settings_.where("members"),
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
  static bool holds_arrays(const Value& source) {
    return read::is_npy(source.path()) || read::is_source_code(source.path());
  }

  SourceGrid noted_grid(const std::vector<const read::Array*>& parts) const {
    SourceGrid grid = grid_of_arrays(parts, settings_);
    for (const read::Array* array : parts) read::note_hand_over(*array, settings_, grid.notes);
    return grid;
  }

  void refuse_text_keys(std::string_view subject) const {
    refuse_keys(settings_, {"header", "delimiter", "decimal", "axes", "blocks"}, subject);
  }

  std::vector<const read::Array*> arrays(const Value& source, std::uint64_t member) {
    const bool npy = read::is_npy(source.path());
    refuse_text_keys(npy ? "a .npy file" : "source code");
    if (npy) refuse_keys(settings_, {"symbol"}, "a .npy file");
    if (source.path() != path_) {
      path_ = source.path();
      arrays_.clear();
      if (npy) arrays_.push_back(read::read_npy(inputs_.binary(path_, source.where)));
      if (!npy) arrays_ = read::read_source(inputs_.text(path_, source.where), inputs_);
    }
    std::vector<const read::Array*> chosen;
    for (const Value& symbol : settings_.list("symbol")) {
      chosen.push_back(&read::find_array(arrays_, for_member(symbol, member).text, symbol.where));
    }
    return chosen.empty() ? std::vector{&only_array(source)} : chosen;
  }

  const read::Array& only_array(const Value& source) const {
    if (arrays_.empty()) fail(source.where, "'{}' gives values to no array of numbers", path_.string());
    if (arrays_.size() == 1) return read::find_array(arrays_, arrays_[0].name, source.where);
    std::vector<std::string> names;
    for (const read::Array& array : arrays_) names.push_back(describe(array));
    fail(arrays_[1].declared,
         "the file holds several arrays: {}\nnote: choose one with the key symbol, or list the knots and then the "
         "values",
         fmt::join(names, ", "));
  }

  const manifest::Settings& settings_;
  Inputs& inputs_;
  /// The last file of arrays, which the next member may share.
  std::filesystem::path path_;
  std::vector<read::Array> arrays_;
};

/// The first member's number and how many there are.
std::pair<std::uint64_t, std::uint64_t> member_range(const manifest::Settings& settings) {
  const std::vector<Value>& sources = settings.list("source");
  const std::vector<Value>& members = settings.list("members");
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

std::vector<SourceGrid> read_grids(const manifest::Settings& settings, Inputs& inputs) {
  const std::vector<Value>& sources = settings.list("source");
  if (sources.empty()) fail(settings.where(), "the table '{}' needs a source or a formula", settings.name());
  const bool numbered = varies(sources[0]) || std::ranges::any_of(settings.list("symbol"), varies);
  if (numbered && !settings.has("members")) {
    fail(sources[0].where, "{{}} stands for a member's number; give the first and last, as in members = [0, 99]");
  }
  const auto [first, count] = member_range(settings);
  SourceReader reader(settings, inputs);
  if (!numbered && sources.size() != count) return reader.slices(sources[0], count);

  std::vector<SourceGrid> grids;
  for (std::uint64_t index = 0; index < count; ++index) {
    const Value source = for_member(sources[sources.size() == 1 ? 0 : index], first + index);
    if (grids.emplace_back(reader.grid(source, first + index)).values.size() * count > limits::entries) {
      fail(source.where, "the table exceeds the limit of {} entries", limits::entries);
    }
  }
  return grids;
}

}  // namespace warptab::lut
