// What a file's name and first bytes say about its format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/ascii.hpp"

namespace warptab {

/// In lower case, with its dot.
inline std::string ending_of(const std::filesystem::path& path) { return lower_ascii(path.extension().string()); }

inline bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

/// A ZIP archive, as .xlsx and .npz are, or a compound file, as .xls is.
inline bool is_archive(std::string_view bytes) {
  return bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0");
}

}  // namespace warptab
