// A shape survives the way through its header.
#include "emit/lut_shape.hpp"

#include <cstring>
#include <nlohmann/json.hpp>

#include "emit/lut_fields.hpp"
#include "support/support.hpp"

namespace warptab::emit {
namespace {

/// Every number differs from its default and from the others.
lookup::shape shape_without_defaults() {
  lookup::shape shape;
  int count = 1;
  const auto change = [&]<class T>(const std::string& /*part*/, const std::string& /*name*/, T& value, T /*default*/) {
    ++count;
    if constexpr (std::is_same_v<T, bool>) {
      value = !value;
    } else if constexpr (std::is_enum_v<T>) {
      // Each enum has at least four values.
      value = static_cast<T>((static_cast<int>(value) + 1 + count % 3) % 4);
    } else {
      value = static_cast<T>(count + 1.0 / 3);
    }
  };
  for_each_field("table", shape, lookup::shape{}, change);
  return shape;
}

TEST(LutShape, ACompilerReadsBackEveryField) {
  const lookup::shape written = shape_without_defaults();
  std::string program = R"(
#include <cstdio>
#include <warptab/detail/lut/shape.hpp>
namespace lookup = warptab::detail::lookup;
int main() {
  lookup::shape table;
)";
  for (const nlohmann::json& part : shape_parts(written)) {
    for (const nlohmann::json& field : part["fields"]) {
      program += part["part"].get<std::string>() + '.' + field["name"].get<std::string>() + " = " +
                 field["value"].get<std::string>() + ";\n";
    }
  }
  const testing::Scratch scratch;
  scratch.write("shape.cpp", program + "std::fwrite(&table, sizeof table, 1, stdout); }\n");
  const testing::Outcome ran = scratch.run(
      "c++ -std=c++17 -I" + testing::quoted(testing::source_path("runtime/include")) + " shape.cpp && ./a.out");
  ASSERT_EQ(ran.out.size(), sizeof(lookup::shape)) << ran.err;

  lookup::shape read;
  std::memcpy(&read, ran.out.data(), sizeof read);
  const auto compare = [](const std::string& part, const std::string& name, auto got, auto expected) {
    EXPECT_EQ(got, expected) << part << '.' << name;
  };
  for_each_field("table", read, written, compare);
}

TEST(LutShape, DefaultsAreLeftOut) { EXPECT_TRUE(shape_parts({}).empty()); }

}  // namespace
}  // namespace warptab::emit
