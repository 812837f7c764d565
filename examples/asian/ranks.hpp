// The processes of one run: MPI's ranks, or this process alone in a build without MPI.
#pragma once

#include <warptab/sobol/replicate_sums.hpp>

#ifdef ASIAN_WITH_MPI
#include <mpi.h>
#endif

namespace asian {

struct Ranks {
  int rank = 0;
  int size = 1;

#ifdef ASIAN_WITH_MPI
  Ranks() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
  }

  /// Adds up every rank's sums, and leaves MPI. A rank that exits without this call stops the others.
  void finish(warptab::replicate_sums<>& sums) const {
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
  }
#else
  void finish(warptab::replicate_sums<>& /*sums*/) const {}
#endif
};

}  // namespace asian
