// Lets work tidy up before a signal ends the process.
#pragma once

#include <csignal>
#include <map>

namespace warptab {

/// Holds back Ctrl-C and the other signals that ask a program to end. One that came meanwhile takes effect when this
/// is destroyed, after the objects that were made later.
class DeferredSignals {
 public:
  DeferredSignals();
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

  /// Throws if such a signal has come. May be called from several threads.
  void stop_if_caught() const;

 private:
  std::map<int, void (*)(int)> earlier_handlers_;
};

}  // namespace warptab
