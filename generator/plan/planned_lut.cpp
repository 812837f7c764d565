#include "plan/planned_lut.hpp"

#include "plan/planner.hpp"

namespace warptab::plan {

Candidate planned_storage(const lut::Table& table, const manifest::LutOptions& options, Inputs& inputs) {
  const SourceFile* file = options.where().file;
  const manifest::Manifest manifest = file != nullptr ? manifest::load(file->path, inputs) : manifest::Manifest();
  const detail::gpu_profile gpu = detail::profile_of(default_architecture);
  const Offer offer = offer_of(options, candidates(table, options, manifest, gpu), manifest, gpu);
  return offer.candidates[choose({&offer, 1}, manifest).front().candidate];
}

}  // namespace warptab::plan
