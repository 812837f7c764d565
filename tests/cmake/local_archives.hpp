// Stand-ins for the archives that warptab fetches, so that no test needs the network.
#pragma once

#include <string>

#include "support/support.hpp"

namespace warptab::testing {

/// Packs links to the installed headers, laid out as in each library's release. Gives the CMake lines that make a host
/// project fetch these in place of the pinned releases, or nothing if a library is not installed.
inline std::string declare_local_archives(const Scratch& scratch) {
  struct Library {
    std::string name;
    std::string folder;
    std::string headers;
  };
  const Library libraries[] = {{"hwy", ".", "hwy"},           {"cli11", "include", "CLI"},
                               {"toml", "include", "toml++"}, {"json", "include", "nlohmann"},
                               {"fmt", "include", "fmt"},     {"boost", ".", "boost"},
                               {"xxhash", ".", "xxhash.h"}};
  std::string lines = "include(FetchContent)\n";
  for (const auto& [name, folder, headers] : libraries) {
    const std::filesystem::path installed = "/usr/include/" + headers;
    if (!std::filesystem::exists(installed)) return "";
    const std::string top = "archives/" + name;
    std::filesystem::create_directories(scratch / top / folder);
    std::filesystem::create_symlink(installed, scratch / top / folder / headers);
    EXPECT_EQ(scratch.run("cd archives && tar -cf " + name + ".tar " + name).status, 0);
    lines += "FetchContent_Declare(warptab_" + name + " URL \"${CMAKE_SOURCE_DIR}/" + top +
             ".tar\" SOURCE_SUBDIR none DOWNLOAD_EXTRACT_TIMESTAMP OFF)\n";
  }
  return lines;
}

}  // namespace warptab::testing
