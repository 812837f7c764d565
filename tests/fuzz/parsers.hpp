// One way into every parser, for the fuzzer and for the mutation test.
#pragma once

#include <filesystem>
#include <string_view>

namespace warptab::testing {

/// The input's first line, such as "lut.csv layout=long", gives a reader, the file's ending and any keys. The rest is
/// the file, which is written into `folder`. Throws Error for bad input; any other failure is a fault.
void parse(std::string_view input, const std::filesystem::path& folder);

}  // namespace warptab::testing
