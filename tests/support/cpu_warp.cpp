#include "support/cpu_warp.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>
#include <stdexcept>
#include <vector>

namespace warptab::testing {
namespace {

constexpr std::size_t stack_bytes = 256 << 10;
constexpr u32 most_threads = 1024;

struct Thread {
  ucontext_t context{};
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  /// How many threads it waits with, or 0.
  u32 waiting_with = 0;
  bool done = false;
};

struct Launch {
  const std::function<void()>* kernel = nullptr;
  u32 blocks = 1;
  u32 block = 0;
  u32 block_size = 1;
  u32 running = 0;
  std::vector<Thread> threads;
  std::array<u64, most_threads> offered{};
  std::array<u64, most_threads> delivered{};
  ucontext_t scheduler{};
  std::exception_ptr failure;
};

Launch launch;

void run_thread() {
  try {
    (*launch.kernel)();
  } catch (...) {
    launch.failure = std::current_exception();
  }
  launch.threads[launch.running].done = true;
}

/// Lets the running thread's group go on if all of it has arrived. As on a GPU, threads that have ended do not count.
void release_group(u32 size) {
  const u32 first = launch.running / size * size;
  const u32 end = std::min(first + size, launch.block_size);
  const auto arrived = [size](const Thread& thread) { return thread.done || thread.waiting_with == size; };
  if (!std::all_of(launch.threads.begin() + first, launch.threads.begin() + end, arrived)) return;
  for (u32 i = first; i < end; ++i) {
    launch.threads[i].waiting_with = 0;
    launch.delivered[i] = launch.threads[i].done ? 0 : launch.offered[i];
  }
}

/// Gives each thread that can run one turn. Returns whether any could.
bool take_turns() {
  bool progress = false;
  for (launch.running = 0; launch.running < launch.block_size && !launch.failure; ++launch.running) {
    Thread& thread = launch.threads[launch.running];
    if (thread.waiting_with != 0) release_group(thread.waiting_with);
    if (thread.done || thread.waiting_with != 0) continue;
    swapcontext(&launch.scheduler, &thread.context);
    progress = true;
  }
  return progress;
}

void start(Thread& thread) {
  thread.done = false;
  getcontext(&thread.context);
  thread.context.uc_stack.ss_sp = thread.stack.get();
  thread.context.uc_stack.ss_size = stack_bytes;
  thread.context.uc_link = &launch.scheduler;
  makecontext(&thread.context, run_thread, 0);
}

void run_block() {
  std::for_each(launch.threads.begin(), launch.threads.end(), start);
  while (take_turns()) {
  }
  const auto done = [](const Thread& thread) { return thread.done; };
  if (!launch.failure && !std::all_of(launch.threads.begin(), launch.threads.end(), done)) {
    launch.failure = std::make_exception_ptr(std::logic_error("threads wait at different barriers"));
  }
}

}  // namespace

void run_on_cpu(u32 blocks, u32 block_size, const std::function<void()>& kernel) {
  if (block_size > most_threads) throw std::logic_error("a block has at most 1024 threads");
  launch = {.kernel = &kernel, .blocks = blocks, .block_size = block_size, .threads = std::vector<Thread>(block_size)};
  for (; launch.block < blocks && !launch.failure; ++launch.block) run_block();
  const std::exception_ptr failure = launch.failure;
  launch = {};
  if (failure) std::rethrow_exception(failure);
}

const u64* exchange(u32 size, u64 value) {
  if (launch.kernel == nullptr) throw std::logic_error("a warp operation needs run_on_cpu()");
  Thread& thread = launch.threads[launch.running];
  launch.offered[launch.running] = value;
  thread.waiting_with = size;
  swapcontext(&thread.context, &launch.scheduler);
  return &launch.delivered[launch.running / size * size];
}

}  // namespace warptab::testing

namespace warptab::detail {

u32 thread_grid::thread() { return testing::launch.running; }
u32 thread_grid::block_size() { return testing::launch.block_size; }
u64 thread_grid::block() { return testing::launch.block; }
u64 thread_grid::blocks() { return testing::launch.blocks; }
void thread_grid::sync_block() {
  if (block_size() > 1) testing::exchange(testing::most_threads, 0);
}

thread_team thread_grid::team() {
  if (block_size() == 1) return {0, 1};
  constexpr u64 mark = 1;
  const u64* marks = testing::exchange(testing::most_threads, mark);
  return {static_cast<u32>(std::count(marks, marks + thread(), mark)),
          static_cast<u32>(std::count(marks, marks + block_size(), mark))};
}

}  // namespace warptab::detail
