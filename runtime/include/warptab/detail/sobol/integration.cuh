// integrate's kernel and its launch.
#pragma once

#include <cstring>
#include <utility>
#include <warptab/detail/sobol/integration.hpp>
#include <warptab/detail/workspace.cuh>
#include <warptab/launch.cuh>

namespace warptab::detail {

/// A kernel's arguments have 4096 bytes under CUDA 12.0. A body that may not fit, such as one that captures a long
/// bridge, goes by way of device memory.
template <class Body>
inline constexpr bool is_large_body = sizeof(Body) > 3072;

template <class Body>
using body_argument = conditional<is_large_body<Body>, const Body*, Body>;

template <class Integration, class Staged, class Body, std::size_t... Index>
__device__ __forceinline__ void sum_with_tables(const Staged& staged, const integration_job& job, binned_total* totals,
                                                const Body& body, std::index_sequence<Index...>) {
  sum_share_of_grid<Integration>(staged.template get<0>(), job, totals, body, staged.template get<Index + 1>()...);
}

template <class Integration, class Body, class Table, class... Other>
WARPTAB_HIDDEN __global__ void integration_kernel(tables<Table, Other...> staging, integration_job job,
                                                  binned_total* totals,
                                                  const __grid_constant__ body_argument<Body> body) {
  if constexpr (is_large_body<Body>) {
    sum_with_tables<Integration>(staging.stage(), job, totals, *body, std::index_sequence_for<Other...>{});
  } else {
    sum_with_tables<Integration>(staging.stage(), job, totals, body, std::index_sequence_for<Other...>{});
  }
}

template <class Table, int Outputs, scramble Kind, class... Other, class Body>
WARPTAB_HIDDEN void integrate_on_gpu(integration<Table, Outputs, Kind, Other...> how, const integration_job& job,
                                     const Body& body, launch_config config, replicate_sums<Outputs>& sums) {
  how.check(job);
  if (job.points.count == 0) return;
  const u64 sum_bytes = sums.size() * sizeof(i64);
  const u64 body_offset = (sum_bytes + 255) / 256 * 256;
  refuse_capture(config.stream, "integrate");
  workspace memory(body_offset + (is_large_body<Body> ? sizeof(Body) : 0), config.stream);
  auto* const totals = reinterpret_cast<binned_total*>(memory.on_device());
  const auto kernel = integration_kernel<decltype(how), Body, Table, Other...>;

  check_cuda(cudaMemsetAsync(totals, 0, sum_bytes, config.stream), "clear the sums");
  if constexpr (is_large_body<Body>) {
    char* const copy = memory.on_device() + body_offset;
    check_cuda(cudaMemcpyAsync(copy, &body, sizeof body, cudaMemcpyHostToDevice, config.stream), "copy to the GPU");
    launch(kernel, config, job, totals, reinterpret_cast<const Body*>(copy));
  } else {
    launch(kernel, config, job, totals, body);
  }
  check_cuda(cudaMemcpyAsync(memory.on_host(), totals, sum_bytes, cudaMemcpyDeviceToHost, config.stream), "integrate");
  memory.wait("integrate");
  std::memcpy(sums.data(), memory.on_host(), sum_bytes);
  set_counts(sums, job.points.count);
}

}  // namespace warptab::detail
