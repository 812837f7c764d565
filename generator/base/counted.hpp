// A number with its noun, for messages.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warptab {

/// "1 column" or "2 columns".
inline std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace warptab
