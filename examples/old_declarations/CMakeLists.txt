cmake_minimum_required(VERSION 3.24)
project(old_declarations CXX)
if(NOT TARGET warptab::core)
  find_package(warptab REQUIRED)
endif()

warptab_add_tables(old_declarations_tables MANIFEST tables.toml TEMPLATES templates)
add_executable(old_declarations main.cpp)
target_link_libraries(old_declarations PRIVATE old_declarations_tables)

enable_testing()
add_test(NAME example.old_declarations COMMAND old_declarations)
