#include "commands/command.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <fstream>

#include "base/inputs.hpp"
#include "harness/harness.hpp"

namespace warptab::bench {

void Workspace::write(const std::filesystem::path& name, std::string_view bytes) const {
  std::ofstream(folder_.path() / name, std::ios::binary) << bytes;
}

std::string Workspace::read(const std::filesystem::path& name) const {
  return Inputs().binary(folder_.path() / name).text;
}

std::size_t Workspace::run(const std::string& command) const {
  const std::string script = "cd \"$1\" && PATH=\"$2:$PATH\" && { " + command + "\n} 2>errors";
  const std::filesystem::path programs = install_prefix() / "bin";
  const pid_t child = fork();
  if (child == 0) {
    execl("/bin/sh", "sh", "-c", script.c_str(), "sh", folder_.path().c_str(), programs.c_str(), nullptr);
    _exit(127);
  }
  int status = -1;
  rusage usage{};
  require(child > 0 && wait4(child, &status, 0, &usage) == child, "a process for " + command);
  if (status != 0) require(false, command + " says " + read("errors"));
  return static_cast<std::size_t>(usage.ru_maxrss) << 10;
}

void add_command(CommandCase command) {
  const std::string name = command.name;
  const std::string shape = fmt::format("{}; under {} MB", command.shape, command.most_megabytes);
  add(name, shape, [command = std::move(command)] {
    const Workspace workspace;
    command.prepare(workspace);
    const std::size_t megabytes = workspace.run(command.command) / 1000000;
    fmt::print(stderr, "{}, {}: peak memory {} MB\n", command.name, command.shape, megabytes);
    require(command.check(workspace), command.command);
    require(megabytes < command.most_megabytes, fmt::format("{} took {} MB", command.command, megabytes));
    // The checked run has warmed the caches. These commands take long enough for one more run to time them.
    const auto begin = std::chrono::steady_clock::now();
    workspace.run(command.command);
    return Row{"", 0, std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count()};
  });
}

}  // namespace warptab::bench
