#include "harness/harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <vector>

namespace warptab::bench {
namespace {

bool failed = false;

std::string seconds_cell(double seconds) {
  char text[32] = "";
  if (seconds > 0) std::snprintf(text, sizeof text, "%.6g", seconds);
  return text;
}

}  // namespace

void add(const std::string& name, const std::string& shape, std::function<Row()> measure) {
  const auto run = [name, shape, measure = std::move(measure)](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      try {
        const Row row = measure();
        std::printf("%s,\"%s\",\"%s\",%s,%s,%s\n", name.c_str(), shape.c_str(), row.peer.c_str(),
                    seconds_cell(row.peer_seconds).c_str(), seconds_cell(row.warptab_seconds).c_str(),
                    seconds_cell(row.floor_seconds).c_str());
        std::fflush(stdout);
        state.SetIterationTime(row.warptab_seconds);
        if (row.peer_seconds > 0) state.counters["speed-up"] = row.peer_seconds / row.warptab_seconds;
        if (row.floor_seconds > 0) state.counters["of-floor"] = row.floor_seconds / row.warptab_seconds;
      } catch (const Skip& skip) {
        state.SkipWithError(("skipped: " + skip.why).c_str());
      } catch (const std::exception& error) {
        failed = true;
        state.SkipWithError(error.what());
      }
    }
  };
  benchmark::RegisterBenchmark((name + "/" + shape).c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("wrong result: " + what);
}

double median(const std::function<double()>& time_once, int runs) {
  time_once();
  time_once();
  std::vector<double> times(runs);
  std::generate(times.begin(), times.end(), time_once);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

double wall_seconds(const std::function<void()>& call, int runs) {
  return median(
      [&] {
        const auto begin = std::chrono::steady_clock::now();
        call();
        benchmark::ClobberMemory();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
      },
      runs);
}

}  // namespace warptab::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::ConsoleReporter reporter(benchmark::ConsoleReporter::OO_None);
  reporter.SetOutputStream(&std::cerr);
  std::puts("case,shape,peer,peer_seconds,warptab_seconds,floor_seconds");
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return warptab::bench::failed ? 1 : 0;
}
