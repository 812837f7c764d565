#include "sobol/recover/files.hpp"

#include <charconv>

namespace warptab::sobol {
namespace {

constexpr std::string_view format_mark = "# warptab recovered table, format ";
constexpr int format_version = 1;

}  // namespace

void check_recovered_format(const SourceFile& file) {
  const std::string_view head = std::string_view(file.text).substr(0, 256);
  const std::size_t mark = head.find(format_mark);
  if (mark == std::string_view::npos) return;
  const std::size_t digits = mark + format_mark.size();
  int version = 0;
  std::from_chars(head.data() + digits, head.data() + head.size(), version);
  if (version != format_version) {
    fail(file.at(digits), "this warptab reads recovered tables of format {} only; use a newer one", format_version);
  }
}

}  // namespace warptab::sobol
