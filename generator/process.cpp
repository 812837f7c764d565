#include "process.hpp"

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
    check(descriptor_ >= 0 && pwrite(descriptor_, text.data(), text.size(), 0) == std::ssize(text));
  }
  ~Channel() { close(descriptor_); }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  int descriptor() const { return descriptor_; }

  std::string text() const {
    std::string text(lseek(descriptor_, 0, SEEK_END), '\0');
    check(pread(descriptor_, text.data(), text.size(), 0) == std::ssize(text));
    return text;
  }

 private:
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
  if (failure != 0) return {127, "", "cannot run " + command.front() + ": " + std::strerror(failure)};

  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out.text(), err.text()};
}

}  // namespace warptab
