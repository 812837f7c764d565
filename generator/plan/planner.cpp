#include "plan/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace warptab::plan {
namespace {

std::vector<std::size_t> allowed_candidates(const Offer& offer) {
  if (offer.pinned) return {*offer.pinned};
  std::vector<std::size_t> allowed;
  std::set<std::string_view> storages;
  for (std::size_t i = 0; i < offer.candidates.size(); ++i) {
    if (offer.allows(offer.candidates[i])) allowed.push_back(i);
    storages.insert(name_of(offer.candidates[i].storage));
  }
  if (allowed.empty()) {
    fail(offer.where, "table '{}' cannot have storage = \"{}\"; with its size and keys it can have: {}", offer.name,
         name_of(offer.asked), fmt::join(storages, ", "));
  }
  return allowed;
}

/// The fastest allowed candidate that takes no more than `constant_room`, or else the one that comes nearest to
/// fitting.
std::size_t fastest_within(const Offer& offer, std::uint64_t constant_room) {
  return std::ranges::min(allowed_candidates(offer), {}, [&](std::size_t i) {
    const Candidate& candidate = offer.candidates[i];
    return std::tuple(std::max(candidate.shared_bytes, offer.shared_room),
                      std::max(candidate.constant_bytes, constant_room), candidate.cost);
  });
}

const Candidate& least_demanding(const Offer& offer) { return offer.candidates[fastest_within(offer, 0)]; }

std::uint64_t least_constant_bytes(std::span<const Offer> offers) {
  std::uint64_t sum = 0;
  for (const Offer& offer : offers) sum += least_demanding(offer).constant_bytes;
  return sum;
}

bool fits_shared(const Offer& offer) { return least_demanding(offer).shared_bytes <= offer.shared_room; }

[[noreturn]] void refuse_shared(const Offer& offer, const manifest::Manifest& manifest) {
  const std::uint64_t bytes = least_demanding(offer).shared_bytes;
  fail(offer.where, "table '{}' needs {} bytes ({}) of shared memory, but {} {} bytes ({}); use storage = \"auto\"",
       offer.name, bytes, byte_size(bytes),
       manifest.shared_budget == offer.shared_room ? "shared_budget is" : "a block can give it", offer.shared_room,
       byte_size(offer.shared_room));
}

[[noreturn]] void refuse_constant(std::span<const Offer> offers, std::uint64_t budget) {
  std::vector<std::string> sizes;
  std::uint64_t sum = 0;
  Location where;
  for (const Offer& offer : offers) {
    const std::uint64_t bytes = least_demanding(offer).constant_bytes;
    if (bytes == 0) continue;
    if (sum <= budget) where = offer.where;
    sum += bytes;
    sizes.push_back(fmt::format("{} {}", offer.name, bytes));
  }
  fail(where,
       "the tables need {} bytes ({}) of constant memory, but constant_budget is {} bytes ({})\n"
       "note: bytes by table: {}\n"
       "note: use storage = \"auto\" or \"global\", or a smaller table; a GPU has 64 KiB of constant memory",
       sum, byte_size(sum), budget, byte_size(budget), fmt::join(sizes, ", "));
}

std::string summary_of(const Offer& offer, const Candidate& chosen) {
  switch (chosen.storage) {
    case Storage::constant_expression:
      return "constexpr";
    case Storage::warp:
      return "in a warp's registers";
    case Storage::texture:
      return "in a texture";
    case Storage::shared:
      return offer.asked == Storage::shared ? "in shared memory" : "in shared memory when a launch gains by it";
    default:
      return fmt::format("in {} memory", name_of(chosen.storage));
  }
}

Choice explained(const Offer& offer, std::size_t index) {
  const Candidate& chosen = offer.candidates[index];
  const std::string_view asked = offer.asked != Storage::automatic ? "set by the storage key; " : "";
  const std::string why =
      offer.pinned ? "the winner in the lock file, as timed by `warptab tune`" : std::string(asked) + chosen.reason;
  return {index, offer.pinned.has_value(), summary_of(offer, chosen), why};
}

}  // namespace

std::uint64_t shared_room(const manifest::Manifest& manifest, const detail::gpu_profile& gpu, unsigned blocks) {
  constexpr std::uint64_t kernels_own_bytes = 512;
  const std::uint64_t room = gpu.shared_bytes / blocks - gpu.reserved_bytes() - kernels_own_bytes;
  return std::min(room, manifest.shared_budget.value_or(room));
}

Offer offer_of(const manifest::TableOptions& options, std::vector<Candidate> candidates,
               const manifest::Manifest& manifest, const detail::gpu_profile& gpu) {
  return {options.name, options.storage.where(), *options.storage, std::move(candidates), shared_room(manifest, gpu)};
}

std::vector<Choice> choose(std::span<const Offer> offers, const manifest::Manifest& manifest) {
  for (const Offer& offer : offers) {
    if (!fits_shared(offer)) refuse_shared(offer, manifest);
  }
  const std::uint64_t needed = least_constant_bytes(offers);
  if (needed > manifest.constant_budget) refuse_constant(offers, manifest.constant_budget);

  std::uint64_t spare = manifest.constant_budget - needed;
  std::vector<Choice> choices;
  for (const Offer& offer : offers) {
    const std::uint64_t room = spare + least_demanding(offer).constant_bytes;
    const std::size_t chosen = fastest_within(offer, room);
    spare = room - offer.candidates[chosen].constant_bytes;
    choices.push_back(explained(offer, chosen));
  }
  return choices;
}

bool fits(std::span<const Offer> offers, const manifest::Manifest& manifest) {
  return std::ranges::all_of(offers, fits_shared) && least_constant_bytes(offers) <= manifest.constant_budget;
}

std::string describe(const Candidate& candidate) {
  if (candidate.layout.empty()) return std::string(name_of(candidate.storage));
  return fmt::format("{} ({})", name_of(candidate.storage), candidate.layout);
}

}  // namespace warptab::plan
