#include "base/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

namespace warptab {
namespace {

/// A file in memory. Unlike a pipe it never fills, so neither side waits for the other.
class Channel {
 public:
  explicit Channel(std::string_view text = {}) : descriptor_(memfd_create("warptab", MFD_CLOEXEC)) {
    check(descriptor_ >= 0);
    transfer(pwrite, text.data(), text.size());
  }
  ~Channel() { close(descriptor_); }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  int descriptor() const { return descriptor_; }

  std::string text() const {
    std::string text(lseek(descriptor_, 0, SEEK_END), '\0');
    transfer(pread, text.data(), text.size());
    return text;
  }

 private:
  /// One call moves at most 2 GiB, and stops at a limit on file sizes without saying so.
  template <class Call, class Byte>
  void transfer(Call call, Byte* bytes, std::size_t size) const {
    for (std::size_t done = 0; done < size;) {
      const ssize_t moved = call(descriptor_, bytes + done, size - done, static_cast<off_t>(done));
      check(moved > 0);
      done += moved;
    }
  }

  static void check(bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot pass data to another program");
  }

  int descriptor_;
};

}  // namespace

Finished run_process(std::vector<std::string> command, std::string_view input) {
  const Channel in(input);
  const Channel out;
  const Channel err;
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return {not_started, "", "cannot run " + command.front() + ": " + std::strerror(failure)};

  int status = 0;
  if (waitpid(child, &status, 0) != child) {
    throw std::system_error(errno, std::generic_category(), "cannot wait for " + command.front());
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out.text(), err.text()};
}

}  // namespace warptab
