// Lookups on a GPU. The planner gives the table its layouts, and each launch picks one, as warptab::for_each does.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include <warptab/detail/launch_grid.hpp>

#include "call.hpp"
#include "gpu/program.hpp"
#include "plan/lut_plan.hpp"

namespace warptab::python::gpu {

/// For one thread at a time.
class LookupKernels {
 public:
  /// The layouts are chosen for this device, and are right on any.
  LookupKernels(std::shared_ptr<const lut::Table> table, const Device& device);

  /// For a call that is not empty. `member` is its one member, if it has no array of them.
  void evaluate(const Device& device, const Call& call, i64 member, Stream stream);

 private:
  /// A kernel template of lookups.cuh, and its arguments after the table.
  struct KernelName {
    std::string name;
    std::string arguments;
    bool operator==(const KernelName&) const = default;
  };

  /// What a launch is for, and what has been chosen for it.
  struct Launch {
    int device = on_cpu;
    KernelName name;
    const Kernel* kernel = nullptr;
    Grid grid{};
    table_launch argument{};
  };

  struct Choice {
    detail::launch_plan plan;
    std::size_t option;
  };

  const Launch& prepare(const Device& device, const KernelName& name, u64 items);
  /// The best option, of any form or of the one that is given.
  Choice choose(const Device& device, std::span<const detail::block_shape> blocks, u64 items,
                std::optional<std::size_t> form) const;
  const void* data_on(const Device& device, const plan::LutData& layout);

  std::shared_ptr<const lut::Table> table_;
  plan::LutPlan plan_;
  Program program_;
  /// For each of the plan's layouts.
  std::deque<DeviceCopies> copies_;
  /// A loop repeats its calls.
  Launch last_;
};

}  // namespace warptab::python::gpu
