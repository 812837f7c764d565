#include "plan/lut_candidates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "plan/lut_cost.hpp"
#include "plan/lut_layouts.hpp"

namespace warptab::plan {
namespace {

using lookup::method;
using manifest::LutOptions;
using manifest::Manifest;

/// The most shared memory that any GPU gives a block. Larger layouts are offered only if the budget asks for them.
constexpr std::uint64_t most_shared_bytes = 227 << 10;
constexpr std::uint64_t most_texels = 1 << 27;
constexpr std::uint64_t most_words_a_lane = 4;

/// Tells, of staged layouts in the order of their size, which are worth their bytes. Estimates err, so one that seems
/// as fast as a smaller one stays if it reads its values in another way.
class Frontier {
 public:
  bool admits(const std::string& values_name, const LutPlacement& placement) {
    const double cost = placement.candidate.cost;
    double& own = least_by_values_.try_emplace(values_name, HUGE_VAL).first->second;
    if (cost > least_ * 1.02 || cost > own * 0.98) return false;
    own = cost;
    // Not every launch can use a mirror, so it outdoes nothing else.
    if (!placement.shape.main.values.mirrored) least_ = std::min(least_, cost);
    return true;
  }

 private:
  double least_ = HUGE_VAL;
  std::map<std::string, double> least_by_values_;
};

class Placements {
 public:
  /// Gives those that are worth trying, or with a `wanted` layout, all of that name.
  Placements(const LutOptions& options, const Manifest& manifest, std::optional<std::string> wanted)
      : manifest_(manifest),
        wanted_(std::move(wanted)),
        uploaded_(*options.upload),
        around_{*options.access,
                std::max<double>(
                    std::ranges::count_if(manifest.tables,
                                          [](const auto& table) { return std::holds_alternative<LutOptions>(table); }),
                    1),
                manifest.warp_size} {}

  void add(const lut::Form& form) {
    if (wanted_ && !wanted_->starts_with(form.name)) return;
    std::vector<std::pair<std::string, LutPlacement>> staged;
    const std::vector<NamedLayout> all = data_layouts(form, uploaded_, wanted_.has_value());
    for (const NamedLayout& data : all) {
      if (wanted_ && !wanted_->starts_with(data.name)) continue;
      add_unstaged(form, data);
      const StagingLimits limits{manifest_.shared_budget, std::max(most_shared_bytes, manifest_.shared_budget),
                                 !uploaded_ && lut::data_bytes(data.shape) <= manifest_.inline_limit,
                                 wanted_.has_value()};
      for (const NamedLayout& layout : staged_layouts(data, limits)) {
        if (is_wanted(layout)) staged.emplace_back(layout.values_name, placed(form, layout, Storage::shared, "staged"));
      }
    }
    add_worthy(std::move(staged));
  }

  void add_filtered(const lut::Form& form) {
    NamedLayout layout = named_layout(form, {.padded = true});
    layout.name = "filtered";
    if (!is_wanted(layout)) return;
    found_.push_back(placed(form, layout, Storage::texture, "the texture unit interpolates"));
    found_.back().filtered = true;
    found_.back().candidate.automatic = true;
  }

  std::vector<LutPlacement> take() && { return std::move(found_); }

 private:
  bool is_wanted(const NamedLayout& layout) const { return !wanted_ || layout.name == *wanted_; }

  LutPlacement placed(const lut::Form& form, const NamedLayout& layout, Storage storage, std::string reason) const {
    for (const std::string& feature : layout.features) reason += ", " + feature;
    Candidate candidate{.storage = storage,
                        .layout = layout.name,
                        .bytes = lut::data_bytes(layout.shape),
                        .shared_bytes = layout.shape.shared_bytes,
                        .cost = lookup_cost(form, layout.shape, storage, around_),
                        .automatic = storage != Storage::texture && storage != Storage::constant_expression,
                        .reason = std::move(reason)};
    // No GPU could run these. They stand only so that asking for shared memory is refused with the sizes.
    if (candidate.shared_bytes > std::max(most_shared_bytes, manifest_.shared_budget)) candidate.automatic = false;
    if (storage == Storage::constant) candidate.constant_bytes = candidate.bytes;
    return {std::move(candidate), &form, layout.layout, layout.shape};
  }

  /// Most ways of staging are plainly worse than one that is smaller, and are left out.
  void add_worthy(std::vector<std::pair<std::string, LutPlacement>> staged) {
    std::vector<std::size_t> order(staged.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) {
      return std::tuple(staged[i].second.candidate.shared_bytes, staged[i].second.candidate.cost, i);
    });
    Frontier frontier;
    for (const std::size_t i : order) {
      auto& [values_name, placement] = staged[i];
      if (frontier.admits(values_name, placement)) found_.push_back(std::move(placement));
    }
  }

  void add_unstaged(const lut::Form& form, const NamedLayout& data) {
    const auto offer = [&](const NamedLayout& layout, Storage storage, std::string reason) {
      if (is_wanted(layout)) found_.push_back(placed(form, layout, storage, std::move(reason)));
    };
    // Outside shared memory, a coarse index saves nothing that is scarce.
    if (!wanted_ && data.is_coarse) return;
    const std::uint64_t bytes = lut::data_bytes(data.shape);
    const lookup::array& values = leading_grid(data.shape).values;
    for (const NamedLayout& layout : cached_layouts(data))
      offer(layout, Storage::global, "cached, with nothing to stage");
    if (bytes <= manifest_.inline_limit) offer(data, Storage::constant, "one read serves all lanes that agree");
    if (uploaded_) return;
    if (std::uint64_t{values.records} * values.chunks() <= most_texels) offer(data, Storage::texture, "exact fetches");
    if (bytes > manifest_.inline_limit) return;
    offer(data, Storage::constant_expression, "constant inputs fold at compile time");
    if (bytes <= 4 * most_words_a_lane * std::min(manifest_.warp_size, 32)) {
      offer(data, Storage::warp, "held in a warp's registers");
    }
  }

  const Manifest& manifest_;
  std::optional<std::string> wanted_;
  bool uploaded_;
  Surroundings around_;
  std::vector<LutPlacement> found_;
};

/// An old program uploads its array as it has it, so the records must be just that array.
void check_uploadable(const lut::Table& table, const LutOptions& options) {
  const lut::Form& form = table.forms.front();
  const bool computed = form.main.method == method::polynomial || form.main.method == method::hermite;
  if (table.forms.size() != 1 || !table.samples || computed || form.main.axes.empty()) {
    fail(options.upload.where(),
         "upload needs a table that stores its own values, which a spline, a fit and a "
         "1-D .cube file do not; remove it, and the header holds the data");
  }
  const std::span values = std::span(table.samples->values).first(table.samples->values.size() / form.members);
  if (!std::ranges::is_sorted(values, {}, &read::Number::offset)) {
    fail(options.upload.where(),
         "upload needs values in the order in which they are stored: axes ascending, the "
         "last input fastest, a knot's outputs together; reorder the source, or remove upload");
  }
}

void check_filterable(const lut::Form& form, const LutOptions& options) {
  const lut::Grid& grid = form.main;
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) fail(options.filter.where(), "filter = \"hardware\" needs {}; remove it for exact fetches", what);
  };
  require(!form.error && grid.method == method::linear && !grid.logarithmic, "linear interpolation and no tolerance");
  require(grid.type == lookup::scalar::f32 || grid.type == lookup::scalar::f16, "type float or half");
  require(!form.family && form.shapers.empty() && !*options.upload, "a table with no members, shapers or upload");
  require(grid.axes.size() <= 3 && grid.outputs <= 4, "at most three inputs and four outputs");
  require(grid.outside != Outside::extrapolate, "an outside rule other than extrapolate");
  for (const lut::GridAxis& axis : grid.axes) {
    require(axis.shape.spacing == lookup::spacing::uniform, "evenly spaced knots");
    require(axis.shape.records <= 16384, "at most 16384 knots on an axis");
  }
}

std::vector<LutPlacement> placements(const lut::Table& table, const LutOptions& options, const Manifest& manifest,
                                     std::optional<std::string> wanted) {
  if (*options.upload) check_uploadable(table, options);
  Placements builder(options, manifest, std::move(wanted));
  if (*options.filter == Filter::hardware) {
    check_filterable(table.forms.front(), options);
    builder.add_filtered(table.forms.front());
  } else {
    for (const lut::Form& form : table.forms) builder.add(form);
  }
  return std::move(builder).take();
}

}  // namespace

std::vector<Candidate> candidates(const lut::Table& table, const LutOptions& options, const Manifest& manifest) {
  std::optional<std::string> asked;
  if (options.storage_layout.given()) asked = options.storage_layout->text;
  std::vector<Candidate> found;
  for (LutPlacement& placement : placements(table, options, manifest, asked)) {
    found.push_back(std::move(placement.candidate));
  }
  if (!found.empty()) return found;
  std::set<std::string> names;
  for (const LutPlacement& placement : placements(table, options, manifest, std::nullopt)) {
    names.insert(placement.candidate.layout);
  }
  fail(options.storage_layout.where(), "table '{}' has no layout \"{}\"; those worth trying are: {}", options.name,
       asked.value_or(""), fmt::join(names, ", "));
}

std::vector<LutPlacement> placements_named(const lut::Table& table, const std::string& layout,
                                           const LutOptions& options, const Manifest& manifest) {
  return placements(table, options, manifest, layout);
}

LutPlacement placement_of(const lut::Table& table, const Candidate& candidate, const LutOptions& options,
                          const Manifest& manifest) {
  for (LutPlacement& placement : placements(table, options, manifest, candidate.layout)) {
    if (placement.candidate.storage == candidate.storage) return std::move(placement);
  }
  throw std::logic_error("a candidate that the table did not offer");
}

const lut::Form& form_of(const lut::Table& table, const Candidate& candidate) {
  // One form's name may begin another's.
  return *std::ranges::max_element(table.forms, {}, [&](const lut::Form& form) {
    return form.name.empty() ? 1 : candidate.layout.starts_with(form.name + '-') ? 1 + form.name.size() : 0;
  });
}

}  // namespace warptab::plan
