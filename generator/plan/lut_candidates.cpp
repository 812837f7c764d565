#include "plan/lut_candidates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <warptab/detail/lut/shared_memory.hpp>

namespace warptab::plan {
namespace {

using manifest::LutOptions;

constexpr std::uint64_t most_texels = 1 << 27;
constexpr std::uint64_t most_words_a_lane = 4;
constexpr std::uint64_t most_constant_bytes = 64 << 10;

/// An old program uploads its array as it has it, so the records must be just that array.
void check_uploadable(const lut::Table& table, const LutOptions& options) {
  const lut::Form& form = table.form;
  const bool computed = form.main.method == lookup::method::polynomial || form.main.method == lookup::method::hermite;
  if (form.error || !table.samples || computed || form.main.axes.empty()) {
    fail(options.upload.where(),
         "upload needs a table that stores its own values, which a spline, a fit and a "
         "1-D .cube file do not; remove it, and the header holds the data");
  }
  const auto& values = table.samples->values;
  for (std::size_t i = 1; i < values.size() / form.members; ++i) {
    if (values[i - 1].offset <= values[i].offset) continue;
    fail(options.upload.where(),
         "upload needs values in the order in which they are stored: axes ascending, the "
         "last input fastest, a knot's outputs together; reorder the source, or remove upload");
  }
}

void check_filterable(const lut::Form& form, const LutOptions& options) {
  const lut::Grid& grid = form.main;
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) fail(options.filter.where(), "filter = \"hardware\" needs {}; remove it for exact results", what);
  };
  require(!form.error && grid.method == lookup::method::linear && !grid.logarithmic,
          "linear interpolation and no tolerance");
  require(grid.type == lookup::scalar::f32 || grid.type == lookup::scalar::f16, "type float or half");
  require(!form.family && form.shapers.empty() && !*options.upload, "a table with no members, shapers or upload");
  require(grid.axes.size() <= 3 && grid.outputs <= 4, "at most three inputs and four outputs");
  require(!grid.has_holes, "a table without holes");
  for (const Outside rule : std::span(grid.outside).first(grid.axes.size())) {
    require(rule != Outside::extrapolate && rule != Outside::zero, "an outside rule of clamp, wrap or nan");
  }
  for (const lut::GridAxis& axis : grid.axes) {
    require(axis.shape.spacing == lookup::spacing::uniform, "evenly spaced knots");
    require(axis.shape.records <= 16384, "at most 16384 knots on an axis");
  }
}

/// Whether lookups read a cell's ends as two records, and copies leave no more than two lanes to meet in a bank once
/// those alternate. Only then does alternating repay its instructions.
bool gains_by_alternating(const LutPlacement& placement) {
  const lookup::grid& grid = placement.data->shape.main;
  if (grid.inputs == 0 || grid.method != lookup::method::linear || grid.gathered != 0) return false;
  if (placement.staging.values != lookup::staged_values::all) return false;
  const u32 row = lookup::copies_bytes(grid.values, placement.staged.arrays[0].copies) * placement.staging.turns;
  return row == lookup::bank_row_bytes / 2 || row == lookup::bank_row_bytes / 4;
}

/// Keeps the staged candidates that no smaller one outdoes. Estimates err, so one that seems as fast as a smaller one
/// stays if it reads its values in another way.
void append_frontier(std::vector<Candidate> staged, std::vector<Candidate>& found) {
  std::ranges::stable_sort(staged, {}, [](const Candidate& each) { return std::pair(each.shared_bytes, each.cost); });
  double least = HUGE_VAL;
  std::map<std::tuple<int, bool, u32, u32, lookup::staged_values>, double> least_alike;
  for (Candidate& candidate : staged) {
    const lut::Layout& data = candidate.placement->data->layout;
    const lut::Staging& staging = candidate.placement->staging;
    const std::tuple values_key(data.gathered, data.padded, staging.copies, staging.turns, staging.values);
    double& alike = least_alike.try_emplace(values_key, HUGE_VAL).first->second;
    if (candidate.cost > least * 1.02 || candidate.cost > alike * 0.98) continue;
    alike = candidate.cost;
    if (candidate.automatic) least = std::min(least, candidate.cost);
    found.push_back(std::move(candidate));
  }
}

std::string_view merit_of(Storage storage) {
  switch (storage) {
    case Storage::constant_expression:
      return "a lookup with constant inputs is done by the compiler";
    case Storage::constant:
      return "one read serves all threads of a warp that want the same value";
    case Storage::shared:
      return "copied to each block's shared memory";
    case Storage::warp:
      return "held in a warp's registers";
    case Storage::texture:
      return "read through the texture cache, with no filtering";
    default:
      return "read through the cache";
  }
}

}  // namespace

LutPlacer::LutPlacer(const lut::Table& table, const LutOptions& options, const manifest::Manifest& manifest,
                     const detail::gpu_profile& gpu)
    : form_(table.form), options_(options), manifest_(manifest), gpu_(gpu), data_(data_layouts(form_)) {
  if (*options.filter == Filter::hardware) check_filterable(form_, options);
  if (!*options.upload) return;
  check_uploadable(table, options);
  std::erase_if(data_, [](const auto& data) { return data->layout.gathered != 0 || data->layout.padded; });
}

LutPlacement LutPlacer::placed(const std::shared_ptr<const LutData>& data, Storage storage, const lut::Staging& staging,
                               unsigned blocks) const {
  LutPlacement placement{storage, data, staging};
  // A group of four words takes more passes through the banks, but leaves fewer lanes a second line to look for. That
  // pays in a long array, but not where it overflows the cache, whose misses keep the banks busy.
  const bool is_long = data->leading().values.records > 2048;
  if (is_long && (data->shape.inputs == 1 || data->bytes <= gpu_.cache_beside(0))) placement.group_words = 4;
  // Warps in different members of a family that overflows the cache run fastest with one plain load for each end.
  if (form_.family && data->bytes > gpu_.cache_beside(0)) placement.group_words = 1;
  if (storage != Storage::shared) return placement;
  placement.staged = lut::stage(data->arrays, staging, shared_room(manifest_, gpu_, blocks));
  placement.alternates = gains_by_alternating(placement);
  return placement;
}

Surroundings LutPlacer::surroundings(const LutPlacement& placement) const {
  // Blocks are as large as they can be, and as many as fit are resident.
  const std::uint64_t bytes = placement.staged.bytes;
  const std::uint64_t blocks = gpu_.threads > 1024 && 2 * bytes < gpu_.shared_bytes ? 2 : 1;
  return {.access = *options_.access,
          .cache_bytes = static_cast<double>(gpu_.cache_beside(blocks * bytes)),
          .warp_size = manifest_.warp_size};
}

Candidate LutPlacer::candidate(const LutPlacement& placement) const {
  const Storage storage = placement.storage;
  std::string reason(merit_of(storage));
  for (const LayoutPart& part : layout_parts(*placement.data, placement.staging)) {
    if (!part.merit.empty()) reason += ", " + part.merit;
  }
  // Warps that each read one member of a family lose more by the cache that a staged part takes than they gain.
  const bool splits_family = form_.family && placement.staging.values == lookup::staged_values::part;
  return {.storage = storage,
          .layout = layout_name(*placement.data, placement.staging),
          .bytes = placement.data->bytes,
          .constant_bytes = storage == Storage::constant ? placement.data->bytes : 0,
          .shared_bytes = placement.staged.bytes,
          .cost = cost(placement),
          .automatic = storage != Storage::texture && storage != Storage::constant_expression &&
                       (!splits_family || options_.storage_layout.given()),
          .reason = std::move(reason),
          .placement = std::make_shared<const LutPlacement>(placement)};
}

Candidate LutPlacer::filtered() const {
  LutPlacement placement =
      placed(std::make_shared<const LutData>(form_, lut::Layout{.padded = true}), Storage::texture);
  placement.filtered = true;
  Candidate found = candidate(placement);
  found.layout = "filtered";
  found.automatic = true;
  found.reason = "the texture unit interpolates";
  return found;
}

std::vector<Storage> LutPlacer::other_storages(const LutData& data) const {
  std::vector<Storage> found;
  // One that is too large stands only so that asking for it is refused with the sizes.
  if (data.bytes <= most_constant_bytes ? fits_header(data) : data.layout == lut::Layout{}) {
    found.push_back(Storage::constant);
  }
  if (*options_.upload) return found;
  const lookup::array& values = data.leading().values;
  if (std::uint64_t{values.records} * values.chunks() <= most_texels) found.push_back(Storage::texture);
  if (!fits_header(data)) return found;
  found.push_back(Storage::constant_expression);
  if (data.bytes <= 4 * most_words_a_lane * std::min(manifest_.warp_size, 32)) found.push_back(Storage::warp);
  return found;
}

std::vector<LutPlacement> LutPlacer::in_global(const std::shared_ptr<const LutData>& data) const {
  std::vector found = {placed(data, Storage::global)};
  if (const u32 turns = turns_in_place(*data); turns > 1)
    found.push_back(placed(data, Storage::global, {.turns = turns}));
  return found;
}

std::vector<LutPlacement> LutPlacer::ladder(std::vector<LutPlacement> placements) const {
  std::vector<std::tuple<std::uint64_t, double, std::size_t>> order;
  for (const LutPlacement& each : placements) order.emplace_back(each.staged.bytes, cost(each), order.size());
  std::ranges::sort(order);
  std::vector<LutPlacement> found;
  double least = HUGE_VAL;
  for (const auto& [bytes, cycles, index] : order) {
    if (cycles > 0.98 * least) continue;
    least = cycles;
    found.push_back(std::move(placements[index]));
  }
  return found;
}

std::vector<std::vector<LutPlacement>> LutPlacer::in_shared(const std::shared_ptr<const LutData>& data) const {
  std::vector<std::vector<LutPlacement>> groups;
  const auto add = [&](const LutPlacement& placement) {
    if (placement.staged.bytes > shared_room(manifest_, gpu_)) return;
    const auto alike = [&](const auto& group) { return group.front().shares_code_with(placement); };
    const auto group = std::ranges::find_if(groups, alike);
    (group == groups.end() ? groups.emplace_back() : *group).push_back(placement);
  };
  for (const lut::Staging& staging : stagings(*data)) add(placed(data, Storage::shared, staging));
  // Code that alternates is right with any number of copies, so it can stand in where there is less room.
  for (std::vector<LutPlacement>& group : groups) {
    if (!group.front().alternates) continue;
    group.push_back(placed(data, Storage::shared, {.turns = group.front().staging.turns}));
    group.back().alternates = true;
  }
  for (const unsigned blocks : {1, 2}) {
    const LutPlacement part = placed(data, Storage::shared, {.values = lookup::staged_values::part}, blocks);
    const u32 records = data->shape.main.values.records;
    if (part.staged.records > records / 4 && part.staged.records < records) add(part);
  }
  for (std::vector<LutPlacement>& group : groups) group = ladder(std::move(group));
  return groups;
}

std::vector<Candidate> LutPlacer::worth_trying() const {
  if (*options_.filter == Filter::hardware) return {filtered()};
  std::vector<Candidate> found;
  std::vector<Candidate> staged;
  for (const std::shared_ptr<const LutData>& data : data_) {
    for (const std::vector<LutPlacement>& group : in_shared(data)) {
      for (const LutPlacement& placement : group) {
        // The others have no name of their own.
        const LutPlacement as_named = placed(data, Storage::shared, placement.staging);
        if (as_named.alternates != placement.alternates || as_named.staged.bytes != placement.staged.bytes) continue;
        staged.push_back(candidate(placement));
      }
    }
    if (has_coarse_index(form_, *data)) continue;
    for (const LutPlacement& placement : in_global(data)) found.push_back(candidate(placement));
    for (const Storage storage : other_storages(*data)) found.push_back(candidate(placed(data, storage)));
  }
  if (staged.empty()) staged.push_back(candidate(placed(data_.front(), Storage::shared)));
  append_frontier(std::move(staged), found);
  return found;
}

std::vector<Candidate> LutPlacer::named(std::string_view name) const {
  if (*options_.filter == Filter::hardware) return name == "filtered" ? worth_trying() : std::vector<Candidate>{};
  const std::optional<LutLayout> layout = parse_layout(name, form_);
  if (!layout || (*options_.upload && (layout->data.gathered != 0 || layout->data.padded))) return {};
  const auto data = std::make_shared<const LutData>(form_, layout->data);
  std::vector<Candidate> found;
  for (const LutPlacement& placement : in_global(data)) {
    if (placement.staging == layout->staging) found.push_back(candidate(placement));
  }
  if (layout->staging == lut::Staging{}) {
    for (const Storage storage : other_storages(*data)) found.push_back(candidate(placed(data, storage)));
  }
  found.push_back(candidate(placed(data, Storage::shared, layout->staging)));
  return found;
}

std::vector<Candidate> candidates(const lut::Table& table, const LutOptions& options,
                                  const manifest::Manifest& manifest, const detail::gpu_profile& gpu) {
  const LutPlacer placer(table, options, manifest, gpu);
  if (!options.storage_layout.given()) return placer.worth_trying();
  std::vector<Candidate> found = placer.named(options.storage_layout->text);
  if (!found.empty()) return found;
  std::set<std::string> names;
  for (const Candidate& candidate : placer.worth_trying()) names.insert(candidate.layout);
  fail(options.storage_layout.where(), "table '{}' has no layout \"{}\"; those worth trying are: {}", options.name,
       options.storage_layout->text, fmt::join(names, ", "));
}

}  // namespace warptab::plan
