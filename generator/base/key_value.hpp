// One value of a key, as the user wrote it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/diagnostic.hpp"

namespace warptab {

struct KeyValue {
  std::string text;
  Location where;
  /// The folder that the value is relative to, if it is a path.
  std::filesystem::path folder;

  std::filesystem::path path() const { return folder / text; }
  /// Both fail, at the value's place, if the text is no such number.
  std::uint64_t whole() const;
  double real() const;
};

}  // namespace warptab
