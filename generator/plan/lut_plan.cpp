// A launch can change a table's number of copies by an argument, but each other difference between placements, such as
// the layout of the data, is a form of the table that every lookup is compiled for. So a header holds the direct form
// and at most two staged ones. They are chosen for the rooms that a table is likely to get: half of a multiprocessor's
// shared memory most of all, but also the whole of it, and the fractions that are left beside other tables. For a
// 16 KB curve that gives "slopes", which is fastest, and "plain", of which a kernel can hold ten.
#include "plan/lut_plan.hpp"

#include <algorithm>
#include <cmath>

#include "plan/lut_candidates.hpp"

namespace warptab::plan {
namespace {

/// Placements that share their code, smallest first.
using Ladder = std::vector<LutPlacement>;

constexpr std::size_t most_staged_forms = 2;
/// A form must save this share of the time to be worth compiling, and more if it is the second or brings its own data.
constexpr double least_gain = 0.015;
/// How much a preferred option is taken to gain on the others. That outweighs the loss of resident blocks.
constexpr float preference_cycles = 2;
/// Beyond this, nobody reads the numbers, and compilers read a string several times as fast.
constexpr std::uint64_t most_listed_bytes = 128 << 10;
/// Even as a string, each MiB costs nvcc about a second and 100 MB.
constexpr std::uint64_t most_string_bytes = 4 << 20;

class LutPlanner {
 public:
  LutPlanner(const Project& project, std::size_t table)
      : project_(project),
        table_(*std::get<std::shared_ptr<const lut::Table>>(project.tables[table].data)),
        options_(std::get<manifest::LutOptions>(project.manifest.tables[table])),
        placer_(table_, options_, project.manifest, project.gpu) {}

  LutPlan plan(const LutPlacement& chosen, bool pinned) && {
    const Storage storage = chosen.storage;
    const bool preferred = pinned || options_.storage_layout.given();
    if (storage == Storage::constant || storage == Storage::constant_expression) {
      plan_.direct = chosen;
      add_option(chosen, 0);
    } else if (storage == Storage::warp || storage == Storage::texture) {
      plan_.direct = direct_beside(chosen);
      add_form({chosen});
    } else if (preferred) {
      plan_.direct = direct_beside(chosen);
      add_option(plan_.direct, 0);
      add_preferred(chosen, pinned);
    } else {
      plan_.direct = best_direct();
      add_option(plan_.direct, 0);
      add_best_forms();
    }
    finish();
    return std::move(plan_);
  }

 private:
  /// Any of a manifest's tables may be called in one kernel, and direct calls cannot adapt. So this one must not count
  /// on having the cache to itself, nor on its being so crowded that size no longer matters.
  LutPlacement best_direct() const {
    const auto is_lookup = [](const auto& keys) { return std::holds_alternative<manifest::LutOptions>(keys); };
    const auto rank = [&](const LutPlacement& placement) {
      Surroundings around = placer_.surroundings(placement);
      const double alone = lookup_cost(table_.form, placement, around);
      around.tables = std::max<double>(std::ranges::count_if(project_.manifest.tables, is_lookup), 1);
      return std::pair(!placer_.fits_header(*placement.data), alone * lookup_cost(table_.form, placement, around));
    };
    return std::ranges::min(cached_placements(), {}, rank);
  }

  std::vector<LutPlacement> cached_placements() const {
    std::vector<LutPlacement> found;
    for (const auto& data : placer_.data()) {
      if (!has_coarse_index(table_.form, *data)) std::ranges::copy(placer_.in_global(data), std::back_inserter(found));
    }
    return found;
  }

  /// Shares the chosen placement's data, unless that would take direct calls away, or slow them.
  LutPlacement direct_beside(const LutPlacement& chosen) const {
    const LutPlacement best = best_direct();
    if (!placer_.fits_header(*chosen.data) && placer_.fits_header(*best.data)) return best;
    if (chosen.storage == Storage::global) return chosen;
    return chosen.storage == Storage::shared ? best : placer_.in_global(chosen.data).front();
  }

  void add_preferred(const LutPlacement& chosen, bool with_smaller) {
    if (chosen.shares_code_with(plan_.direct)) return;
    Ladder ladder;
    for (const Ladder& group : with_smaller ? placer_.in_shared(chosen.data) : std::vector<Ladder>{}) {
      std::ranges::copy_if(group, std::back_inserter(ladder), [&](const LutPlacement& placement) {
        return placement.shares_code_with(chosen) && placement.staged.bytes < chosen.staged.bytes;
      });
    }
    ladder.push_back(chosen);
    add_form(ladder);
    const auto cycles = [](const LutOption& option) { return option.cost.cycles; };
    const float least = cycles(std::ranges::min(plan_.options, {}, cycles));
    for (LutOption& option : plan_.options) option.cost.cycles += preference_cycles;
    plan_.options.back().cost.cycles = least;
    plan_.options.back().cost.miss_cycles = 0;
  }

  std::vector<Ladder> allowed_ladders() const {
    const Storage asked = *options_.storage;
    std::vector<Ladder> found;
    if (asked != Storage::shared) {
      for (const LutPlacement& placement : cached_placements()) found.push_back({placement});
    }
    if (asked == Storage::global) return found;
    for (const auto& data : placer_.data()) {
      for (Ladder& ladder : placer_.in_shared(data)) {
        const bool splits_family = table_.form.family && ladder.front().staging.values == lookup::staged_values::part;
        if (!splits_family || asked == Storage::shared) found.push_back(std::move(ladder));
      }
    }
    return found;
  }

  struct Room {
    std::uint64_t bytes;
    double weight;
    /// Of the best placement so far that fits.
    double cost;
  };

  /// Gives the rooms their costs with this ladder too, and returns the weighted sum.
  double offer(const Ladder& ladder, std::vector<Room>& rooms) const {
    for (const LutPlacement& placement : ladder) {
      const double cost = placer_.cost(placement);
      for (Room& room : rooms) {
        if (placement.staged.bytes <= room.bytes) room.cost = std::min(room.cost, cost);
      }
    }
    double sum = 0;
    for (const Room& room : rooms) sum += room.weight * room.cost;
    return sum;
  }

  void add_best_forms() {
    // A table that is asked to be in shared memory goes there even if that seems slower.
    const double unstaged = *options_.storage == Storage::shared ? 1e3 : placer_.cost(plan_.direct);
    std::vector<Room> rooms;
    for (const auto& [blocks, weight] : {std::pair(1U, 0.5), {2U, 1.0}, {4U, 0.2}, {8U, 0.2}, {14U, 0.1}}) {
      rooms.push_back({shared_room(project_.manifest, project_.gpu, blocks), weight, unstaged});
    }
    const std::vector<Ladder> ladders = allowed_ladders();
    while (plan_.staged.size() < most_staged_forms) {
      double least = offer({}, rooms);
      const Ladder* best = nullptr;
      for (const Ladder& ladder : ladders) {
        std::vector<Room> with_it = rooms;
        const double time =
            offer(ladder, with_it) * (1 + (plan_.staged.size() + (has_data_of(ladder.front()) ? 1 : 1.5)) * least_gain);
        if (time >= least) continue;
        least = time;
        best = &ladder;
      }
      if (best == nullptr) break;
      offer(*best, rooms);
      add_form(*best);
    }
  }

  bool has_data_of(const LutPlacement& placement) const {
    const auto same = [&](const LutPlacement& other) { return other.data->layout == placement.data->layout; };
    return same(plan_.direct) || std::ranges::any_of(plan_.staged, same);
  }

  void add_form(const Ladder& ladder) {
    plan_.staged.push_back(ladder.back());
    for (const LutPlacement& placement : ladder) add_option(placement, plan_.staged.size());
  }

  /// A launch takes the time to grow in a straight line with the share of the cached bytes that miss. The line goes
  /// through the estimate for the table alone, and through that for no cache at all.
  void add_option(const LutPlacement& placement, std::size_t form) {
    Surroundings around = placer_.surroundings(placement);
    const double cached = static_cast<double>(placement.cached_bytes());
    const double missed = cached > around.cache_bytes ? 1 - around.cache_bytes / cached : 0;
    const double alone = lookup_cost(table_.form, placement, around);
    around.cache_bytes = 0;
    const double slope = (lookup_cost(table_.form, placement, around) - alone) / (1 - missed);
    const double miss_cycles = missed == 0 ? slope : std::min(slope, alone / missed);
    const auto rounded = [](double cycles) { return static_cast<float>(std::round(100 * cycles) / 100); };
    plan_.options.push_back({placement,
                             form,
                             {static_cast<u32>(placement.staged.bytes), static_cast<u32>(std::min(cached, 4e9)),
                              rounded(alone - missed * miss_cycles), rounded(miss_cycles)}});
  }

  Embedding embedding_of(const LutData& data) const {
    if (placer_.fits_header(data)) {
      return data.bytes <= most_listed_bytes ? Embedding::numbers_in_header : Embedding::string_in_header;
    }
    return data.bytes <= most_string_bytes ? Embedding::string_in_source : Embedding::binary_file;
  }

  void finish() {
    std::ranges::stable_sort(plan_.options, {}, [](const LutOption& option) { return option.cost.shared_bytes; });
    if (*options_.storage == Storage::shared) plan_.options.front().cost.cycles = detail::last_resort;
    const auto add_data = [&](const LutPlacement& placement) {
      const auto same = [&](const LutPlan::Data& held) { return held.data->layout == placement.data->layout; };
      if (std::ranges::none_of(plan_.data, same)) {
        plan_.data.push_back({placement.data, embedding_of(*placement.data)});
      }
    };
    add_data(plan_.direct);
    std::ranges::for_each(plan_.staged, add_data);
  }

  const Project& project_;
  const lut::Table& table_;
  const manifest::LutOptions& options_;
  LutPlacer placer_;
  LutPlan plan_;
};

}  // namespace

LutPlan plan_lookups(const Project& project, std::size_t table, const Choice& choice) {
  return LutPlanner(project, table).plan(*project.offers[table].candidates[choice.candidate].placement, choice.pinned);
}

}  // namespace warptab::plan
