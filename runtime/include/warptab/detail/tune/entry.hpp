// How `warptab tune` calls a trial: one table in one storage, compiled into a shared library.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab {

/// Where a trial's work leaves its results, in device memory.
struct trial_output {
  const void* data;
  u64 bytes;
  /// The lookups or coordinates that one run makes, for the report.
  double uses = 1;
};

namespace detail {

struct trial_call {
  /// The user's queries, row by row, each with its member first if the table is a family; or none.
  const double* queries;
  u64 query_numbers;
  /// Set by the trial. `results` is a copy in host memory, which the next call replaces.
  double seconds;
  trial_output results;
};

/// Runs the work once. Returns null, or what went wrong.
using trial_entry = const char* (*)(trial_call*);

}  // namespace detail
}  // namespace warptab
