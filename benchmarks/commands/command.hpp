// Times the warptab program itself, from start to exit.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/temporary_folder.hpp"

namespace warptab::bench {

/// A temporary folder in which commands run, with the built warptab on the path.
class Workspace {
 public:
  void write(const std::filesystem::path& name, std::string_view bytes) const;
  std::string read(const std::filesystem::path& name) const;
  /// Runs a shell command, which must succeed, and returns its peak memory in bytes, its children's included.
  std::size_t run(const std::string& command) const;

 private:
  TemporaryFolder folder_{"warptab-bench"};
};

struct CommandCase {
  std::string name;
  std::string shape;
  /// Writes the inputs.
  std::function<void(const Workspace&)> prepare;
  /// A shell command, such as "warptab sobol export table.c >out".
  std::string command;
  /// Whether what the command wrote is right.
  std::function<bool(const Workspace&)> check;
  /// The row fails above this peak memory. The peak itself goes to standard error.
  std::size_t most_megabytes;
};

void add_command(CommandCase command);

}  // namespace warptab::bench
