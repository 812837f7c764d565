#include "base/temporary_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace warptab {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder(const std::string& name_prefix) {
  std::string name = fs::absolute(fs::temp_directory_path()) / (name_prefix + ".XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make the folder '" + name + "'; set TMPDIR");
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace warptab
