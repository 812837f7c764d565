// Errors that say where and what to do.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace warptab {

struct SourceFile;

/// A byte of an input file. The default is no place at all, as for a flag.
struct Location {
  static constexpr std::uint32_t whole_file = UINT32_MAX;

  const SourceFile* file = nullptr;
  std::uint32_t offset = whole_file;

  /// Both count from 1, and are 0 for a whole file.
  std::uint32_t line() const;
  std::uint32_t column() const;
  /// "file:line:column", or as much of that as is known.
  std::string text() const;
};

/// Bad input or usage: exit status 2. what() is the whole report, with the source line and a caret.
/// A message may go on over further lines that start with "note: ".
class Error : public std::runtime_error {
 public:
  Error(Location where, std::string_view message);
};

/// A check that the user asked for did not hold: exit status 1.
class CheckFailed : public Error {
 public:
  using Error::Error;
};

template <class... Args>
[[noreturn]] void fail(Location where, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(where, fmt::format(message, std::forward<Args>(args)...));
}

/// Writes "note: MESSAGE" to standard error.
void note(std::string_view message);

/// "12 bytes", "4 KiB" or "64.1 KiB".
std::string byte_size(std::uint64_t bytes);

}  // namespace warptab
