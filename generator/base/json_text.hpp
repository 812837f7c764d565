// JSON that holds users' text.
#pragma once

#include <string>

namespace warptab {

/// Bytes that are not UTF-8, as from a Windows code page, become U+FFFD. The default is one line.
template <class Json>
std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace warptab
