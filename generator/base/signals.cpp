#include "base/signals.hpp"

#include <atomic>
#include <stdexcept>

namespace warptab {
namespace {

std::atomic<int> caught = 0;

}  // namespace

DeferredSignals::DeferredSignals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    earlier_handlers_[signal] = std::signal(signal, [](int number) { caught = number; });
    // What nohup or a shell has us ignore stays ignored.
    if (earlier_handlers_[signal] == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

DeferredSignals::~DeferredSignals() {
  for (const auto& [signal, handler] : earlier_handlers_) std::signal(signal, handler);
  if (const int signal = caught.exchange(0)) std::raise(signal);
}

void DeferredSignals::stop_if_caught() const {
  if (caught != 0) throw std::runtime_error("interrupted");
}

}  // namespace warptab
