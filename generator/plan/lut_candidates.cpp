#include "plan/lut_candidates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "plan/lut_cost.hpp"

namespace warptab::plan {
namespace {

using lookup::method;
using manifest::Manifest;
using manifest::Settings;

/// The most shared memory that any GPU gives a block. Larger layouts are offered only if the budget asks for them.
constexpr std::uint64_t most_shared_bytes = 227 << 10;
/// A layout may multiply a table's size only up to this, beyond which no cache holds it.
constexpr std::uint64_t most_expanded_bytes = 6 << 20;
constexpr std::uint64_t most_texels = 1 << 27;
constexpr std::uint64_t most_words_a_lane = 4;

struct Arrangement {
  std::string name;
  std::vector<std::string> features;
  lookup::shape shape;
};

const lookup::grid& leading_grid(const lookup::shape& shape) {
  return shape.main.inputs != 0 ? shape.main : shape.shapers[0];
}

bool has_buckets(const lookup::shape& shape) {
  return std::ranges::any_of(lut::arrays_of(shape), [](const lut::NamedArray& part) {
    return part.name.find("buckets") != std::string::npos;
  });
}

Arrangement arrange(const lut::Form& form, const lut::Layout& layout) {
  Arrangement found{.shape = lut::describe(form, layout)};
  const lookup::grid& grid = leading_grid(found.shape);
  const auto add = [&](std::string_view name, std::string feature) {
    found.name += fmt::format("{}{}", found.name.empty() ? "" : "-", name);
    if (!feature.empty()) found.features.push_back(std::move(feature));
  };
  if (!form.name.empty()) add(form.name, "");
  if (grid.gathered == 0) add("plain", "");
  if (grid.gathered == 1 && grid.slopes) add("slopes", "each value beside its slope");
  if (grid.gathered == 1 && !grid.slopes) add("pairs", "each value beside the next");
  if (grid.gathered > 1) add("cells", "a cell's corners side by side");
  if (grid.values.width != grid.terms * grid.outputs) add("padded", "records padded for wide loads");
  if (has_buckets(found.shape)) add(fmt::format("index{}", layout.buckets), "a bucket index in place of a search");
  return found;
}

/// The layouts that differ for this form. The first is the smallest.
std::vector<Arrangement> arrangements(const lut::Form& form, bool uploaded) {
  std::vector<Arrangement> found;
  std::set<std::pair<int, std::uint64_t>> seen;
  for (const int gathered : {0, 1, lookup::max_axes}) {
    for (const bool padded : {false, true}) {
      for (const std::uint32_t buckets : {0, 1, 2, 4, 8, 16}) {
        if (uploaded && (gathered != 0 || padded)) continue;
        Arrangement next = arrange(form, {gathered, padded, buckets});
        const std::uint64_t bytes = lut::data_bytes(next.shape);
        if (!found.empty() && bytes > std::max(most_expanded_bytes, lut::data_bytes(found[0].shape) * 3 / 2)) break;
        const bool is_new = seen.emplace(leading_grid(next.shape).gathered, bytes).second;
        const bool is_final = buckets != 0 && !has_buckets(next.shape);
        if (is_new) found.push_back(std::move(next));
        if (is_final) break;
      }
    }
  }
  return found;
}

class Placements {
 public:
  Placements(const Settings& settings, const Manifest& manifest)
      : manifest_(manifest),
        uploaded_(settings.boolean("upload").value_or(false)),
        around_{settings.choice<Access>("access").value_or(Access::random),
                std::max<double>(std::ranges::count(manifest.tables, manifest::lut_table, &Settings::scope), 1),
                manifest.warp_size} {}

  void add(const lut::Form& form) {
    const std::size_t first = found_.size();
    const std::vector<Arrangement> all = arrangements(form, uploaded_);
    for (const Arrangement& arrangement : all) add_unstaged(form, arrangement);
    // Most ways of staging are plainly worse than one that is smaller, and are left out.
    const std::size_t first_staged = found_.size();
    for (const Arrangement& arrangement : all) add_staged(form, arrangement);
    std::stable_sort(found_.begin() + first_staged, found_.end(), [](const LutPlacement& a, const LutPlacement& b) {
      return std::pair(a.candidate.shared_bytes, a.candidate.cost) <
             std::pair(b.candidate.shared_bytes, b.candidate.cost);
    });
    double least = HUGE_VAL;
    for (std::size_t i = first; i < found_.size(); ++i) {
      const Candidate& candidate = found_[i].candidate;
      if (candidate.storage != Storage::shared) continue;
      if (candidate.cost > least * 1.02) outdone_.insert(i);
      least = std::min(least, candidate.cost);
    }
  }

  void add_filtered(const lut::Form& form) {
    Arrangement arrangement = arrange(form, {.padded = true});
    arrangement.name = "filtered";
    add(form, arrangement, Storage::texture, "the texture unit interpolates");
    found_.back().filtered = true;
    found_.back().candidate.automatic = true;
  }

  /// With `all`, even those that are outdone.
  std::vector<LutPlacement> take(bool all) && {
    for (auto i = outdone_.rbegin(); !all && i != outdone_.rend(); ++i) found_.erase(found_.begin() + *i);
    return std::move(found_);
  }

 private:
  void add(const lut::Form& form, const Arrangement& arrangement, Storage storage, std::string_view memory) {
    std::vector<std::string> reasons = {std::string(memory)};
    reasons.insert(reasons.end(), arrangement.features.begin(), arrangement.features.end());
    Candidate candidate{.storage = storage,
                        .layout = arrangement.name,
                        .bytes = lut::data_bytes(arrangement.shape),
                        .shared_bytes = arrangement.shape.shared_bytes,
                        .cost = lookup_cost(form, arrangement.shape, storage, around_),
                        .automatic = storage != Storage::texture && storage != Storage::constant_expression,
                        .reason = fmt::to_string(fmt::join(reasons, ", "))};
    // No GPU could run these. They stand only so that asking for shared memory is refused with the sizes.
    if (candidate.shared_bytes > std::max(most_shared_bytes, manifest_.shared_budget)) candidate.automatic = false;
    if (storage == Storage::constant) candidate.constant_bytes = candidate.bytes;
    found_.push_back({std::move(candidate), &form, arrangement.shape});
  }

  void add_unstaged(const lut::Form& form, const Arrangement& arrangement) {
    const std::uint64_t bytes = lut::data_bytes(arrangement.shape);
    const lookup::array& values = leading_grid(arrangement.shape).values;
    add(form, arrangement, Storage::global, "cached, with nothing to stage");
    if (bytes <= manifest_.inline_limit) {
      add(form, arrangement, Storage::constant, "one read serves all lanes that agree");
    }
    if (uploaded_) return;
    if (std::uint64_t{values.records} * values.chunks() <= most_texels) {
      add(form, arrangement, Storage::texture, "exact fetches");
    }
    if (bytes > manifest_.inline_limit) return;
    add(form, arrangement, Storage::constant_expression, "constant inputs fold at compile time");
    if (bytes <= 4 * most_words_a_lane * std::min(manifest_.warp_size, 32)) {
      add(form, arrangement, Storage::warp, "held in a warp's registers");
    }
  }

  void add_staged(const lut::Form& form, const Arrangement& arrangement) {
    const std::uint64_t most = std::max(most_shared_bytes, manifest_.shared_budget);
    if (lut::data_bytes(arrangement.shape) > 32 * most) return;
    std::set<std::vector<std::uint32_t>> seen;
    for (const std::uint32_t copies : {1, 2, 4, 8, 16, 32}) {
      for (const std::uint32_t knot_copies : {1, 8, 16, 32}) {
        Arrangement next = arrangement;
        next.shape = lut::staged(arrangement.shape, {copies, knot_copies});
        const bool is_least = copies == 1 && knot_copies == 1;
        std::vector<std::uint32_t> granted;
        for (const lut::NamedArray& part : lut::arrays_of(next.shape)) granted.push_back(part.array.copies);
        if ((next.shape.shared_bytes > most && !is_least) || !seen.insert(granted).second) continue;
        if (copies > 1) next.name += fmt::format("-x{}", copies);
        if (knot_copies > 1) next.name += fmt::format("-knots{}", knot_copies);
        if (copies > 1) next.features.push_back(fmt::format("{} copies against bank conflicts", copies));
        add(form, next, Storage::shared, "staged");
      }
    }
    if (lut::data_bytes(arrangement.shape) > manifest_.shared_budget) add_partly_staged(form, arrangement);
  }

  /// What does not fit stays in global memory, where it then has the cache to itself.
  void add_partly_staged(const lut::Form& form, Arrangement arrangement) {
    arrangement.shape = lut::staged(arrangement.shape, {.most_bytes = manifest_.shared_budget});
    const lookup::array& values = arrangement.shape.main.values;
    if (values.staged <= values.records / 4) return;
    arrangement.name += "-part";
    add(form, arrangement, Storage::shared,
        fmt::format("{}% staged", std::uint64_t{100} * values.staged / values.records));
  }

  const Manifest& manifest_;
  bool uploaded_;
  Surroundings around_;
  std::vector<LutPlacement> found_;
  std::set<std::size_t> outdone_;
};

/// An old program uploads its array as it has it, so the records must be just that array.
void check_uploadable(const lut::Table& table, const Settings& settings) {
  const lut::Form& form = table.forms.front();
  const bool computed = form.main.method == method::polynomial || form.main.method == method::hermite;
  if (table.forms.size() != 1 || !table.samples || computed || form.main.axes.empty()) {
    fail(settings.where("upload"),
         "upload needs a table that stores its own values, which a spline, a fit and a "
         "1-D .cube file do not; remove it, and the header holds the data");
  }
  const std::span values = std::span(table.samples->values).first(table.samples->values.size() / form.members);
  if (!std::ranges::is_sorted(values, {}, &read::Number::offset)) {
    fail(settings.where("upload"),
         "upload needs values in the order in which they are stored: axes ascending, the "
         "last input fastest, a knot's outputs together; reorder the source, or remove upload");
  }
}

void check_filterable(const lut::Form& form, const Settings& settings) {
  const lut::Grid& grid = form.main;
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) fail(settings.where("filter"), "filter = \"hardware\" needs {}; remove it for exact fetches", what);
  };
  require(!form.error && grid.method == method::linear && !grid.logarithmic, "linear interpolation and no tolerance");
  require(grid.type == lookup::scalar::f32 || grid.type == lookup::scalar::f16, "type float or half");
  require(!form.family && form.shapers.empty() && !settings.boolean("upload").value_or(false),
          "a table with no members, shapers or upload");
  require(grid.axes.size() <= 3 && grid.outputs <= 4, "at most three inputs and four outputs");
  require(grid.outside != lut::Outside::extrapolate, "an outside rule other than extrapolate");
  for (const lut::GridAxis& axis : grid.axes) {
    require(axis.shape.spacing == lookup::spacing::uniform, "evenly spaced knots");
    require(axis.shape.records <= 16384, "at most 16384 knots on an axis");
  }
}

std::vector<LutPlacement> placements(const lut::Table& table, const Settings& settings, const Manifest& manifest) {
  if (settings.boolean("upload").value_or(false)) check_uploadable(table, settings);
  Placements builder(settings, manifest);
  if (settings.text("filter") == "hardware") {
    check_filterable(table.forms.front(), settings);
    builder.add_filtered(table.forms.front());
  } else {
    for (const lut::Form& form : table.forms) builder.add(form);
  }
  const std::optional<std::string> asked = settings.text("storage_layout");
  std::vector<LutPlacement> found = std::move(builder).take(asked.has_value());
  if (!asked) return found;
  std::set<std::string> names;
  for (const LutPlacement& placement : found) names.insert(placement.candidate.layout);
  if (!names.contains(*asked)) {
    fail(settings.where("storage_layout"), "table '{}' has no layout \"{}\"; it has: {}", settings.name(), *asked,
         fmt::join(names, ", "));
  }
  std::erase_if(found, [&](const LutPlacement& placement) { return placement.candidate.layout != *asked; });
  return found;
}

}  // namespace

std::vector<Candidate> candidates(const lut::Table& table, const Settings& settings, const Manifest& manifest) {
  std::vector<Candidate> found;
  for (LutPlacement& placement : placements(table, settings, manifest)) found.push_back(std::move(placement.candidate));
  return found;
}

LutPlacement placement_of(const lut::Table& table, const Candidate& candidate, const Settings& settings,
                          const Manifest& manifest) {
  for (LutPlacement& placement : placements(table, settings, manifest)) {
    if (placement.candidate.storage == candidate.storage && placement.candidate.layout == candidate.layout) {
      return std::move(placement);
    }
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
