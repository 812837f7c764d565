cmake_minimum_required(VERSION 3.24)
project(quantlib CXX)

if(NOT TARGET warptab::core)
  find_package(warptab REQUIRED)
  enable_testing()
endif()

warptab_add_tables(quantlib_tables MANIFEST tables.toml)
add_executable(quantlib main.cpp)
target_link_libraries(quantlib PRIVATE quantlib_tables)
add_test(NAME example.quantlib COMMAND quantlib)
