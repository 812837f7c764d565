// A small project that uses warptab, in a folder with a space in its name.
#pragma once

#include <string>

#include "support/support.hpp"

namespace warptab::testing {

/// A Joe-Kuo file whose third dimension starts 1, m. Position 2 of that dimension is (2 ^ m) / 4.
inline std::string small_table(int m) { return "d s a m_i\n2 1 0 1\n3 2 1 1 " + std::to_string(m) + "\n"; }

class Consumer {
 public:
  Scratch scratch;

  /// The program prints position 2 of dimension 3 of the tables `first` and `second`, each from its own source
  /// file. It stands in another directory than the call to warptab_add_tables.
  explicit Consumer(const std::string& find_warptab = "find_package(warptab REQUIRED)") {
    write_project(find_warptab);
    scratch.write("tables/CMakeLists.txt", "warptab_add_tables(tables MANIFEST tables.toml)\n");
    scratch.write("tables/tables.toml",
                  "[sobol.first]\nsource = 'first.txt'\n[sobol.second]\nsource = 'second table.txt'\n");
    scratch.write("tables/first.txt", small_table(3));
    scratch.write("tables/second table.txt", small_table(3));
    scratch.write("app/CMakeLists.txt",
                  "add_executable(app main.cpp uses_first.cpp uses_second.cpp)\n"
                  "target_link_libraries(app PRIVATE tables)\n");
    scratch.write(
        "app/main.cpp",
        "#include <cstdio>\nfloat first(), second();\nint main() { std::printf(\"%g %g\", first(), second()); }\n");
    use("first", "first");
    use("second", "second");
  }

  void write_project(const std::string& find_warptab) const {
    scratch.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(consumer CXX)\n" + find_warptab +
                                        "\nadd_subdirectory(app)\nadd_subdirectory(tables)\n");
  }

  void use(const std::string& function, const std::string& table) const {
    scratch.write("app/uses_" + function + ".cpp", "#include \"" + table + ".cuh\"\nfloat " + function +
                                                       "() { return tables::" + table +
                                                       "<>::uniform<float>(2, 2); }\n");
  }

  /// Runs a command that must succeed, and gives all that it printed.
  std::string must(const std::string& command) const {
    const Outcome outcome = scratch.run(command);
    if (outcome.status != 0) throw std::runtime_error(command + " failed:\n" + outcome.out + outcome.err);
    return outcome.out + outcome.err;
  }

  void install(const std::string& prefix) const {
    // One install at a time, since each rewrites the build tree's install manifest.
    must("flock " + quoted(build_root()) + " cmake --install " + quoted(build_root()) + " --prefix " +
         quoted(scratch / prefix) + " >/dev/null");
  }
  void configure(const std::string& prefix, const std::string& options = "-G Ninja") const {
    must("cmake -S . -B build -DCMAKE_PREFIX_PATH=" + quoted(scratch / prefix) + " " + options);
  }
  std::string build() const { return must("cmake --build build"); }
  std::string result() const { return must("build/app/app"); }
};

}  // namespace warptab::testing
