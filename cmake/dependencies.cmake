# Each library is found where it is installed, or else fetched at a pinned release.
#
# A project that embeds warptab may use the same libraries, at versions of its own. So every search, download and
# target here has a private name, such as warptab_fmt, and no fetched library of the product runs its own CMake files.

include(FetchContent)
find_package(Threads REQUIRED)

# Fetches a library's headers, and makes the target warptab_NAME. FOLDER is where they lie in the archive.
function(warptab_fetch_headers name folder url sha256)
  FetchContent_Declare(warptab_${name} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(warptab_${name})
  add_library(warptab_${name} INTERFACE IMPORTED)
  # These come first, since the version that was too old may lie beside the headers of a library that was found.
  include_directories(SYSTEM BEFORE "${warptab_${name}_SOURCE_DIR}/${folder}")
endfunction()

# Makes the target warptab_NAME from an installed PACKAGE of at least this version, or from the host project's own
# TARGET. It makes none if neither will do.
function(warptab_find_library name package minimum target)
  if(FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL "NEVER")
    return()
  elseif(NOT TARGET ${target})
    set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL OFF)
    # A package file may report under its own name.
    set(FPHSA_NAME_MISMATCHED ON)
    set(${package}_FIND_QUIETLY ON)
    find_package(warptab_${name} ${minimum} QUIET NAMES ${package})
  elseif(${package}_VERSION AND ${package}_VERSION VERSION_LESS minimum)
    return()
  endif()
  if(TARGET ${target})
    add_library(warptab_${name} INTERFACE IMPORTED)
    if(SKBUILD)
      # A wheel must need no shared library of the machine that built it, and each of these works as headers alone.
      target_include_directories(warptab_${name} INTERFACE "$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>")
    else()
      target_link_libraries(warptab_${name} INTERFACE ${target})
    endif()
    set(warptab_${name}_VERSION "${warptab_${name}_VERSION}" PARENT_SCOPE)
  endif()
endfunction()

# The same for a library that may be installed with no CMake package. HEADER defines MACRO as its version's number.
function(warptab_find_headers name header macro minimum)
  if(FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL "NEVER")
    return()
  endif()
  string(TOUPPER WARPTAB_${name}_DIR folder)
  find_path(${folder} ${header} HINTS ${ARGN} PATH_SUFFIXES include)
  if(NOT ${folder})
    return()
  endif()
  file(STRINGS "${${folder}}/${header}" definition REGEX "^#define ${macro} ")
  if(definition MATCHES "([0-9]+)$" AND CMAKE_MATCH_1 GREATER_EQUAL minimum)
    add_library(warptab_${name} INTERFACE IMPORTED)
    target_include_directories(warptab_${name} INTERFACE "${${folder}}")
  endif()
endfunction()

warptab_find_library(hwy hwy 1.0.3 hwy::hwy)
if(NOT TARGET warptab_hwy)
  warptab_fetch_headers(hwy . https://github.com/google/highway/archive/refs/tags/1.0.7.tar.gz
                        5434488108186c170a5e2fca5e3c9b6ef59a1caa4d520b008a9b8be6b8abe6c5)
endif()

# The rest serve the generator, which is not built when another is given.
if(WARPTAB_EXECUTABLE)
  return()
endif()

warptab_find_library(cli11 CLI11 2.1 CLI11::CLI11)
if(NOT TARGET warptab_cli11)
  warptab_fetch_headers(cli11 include https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
                        f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
endif()

warptab_find_library(toml tomlplusplus 3.3 tomlplusplus::tomlplusplus)
if(NOT TARGET warptab_toml)
  warptab_fetch_headers(toml include https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.4.0.tar.gz
                        8517f65938a4faae9ccf8ebb36631a38c1cadfb5efa85d9a72e15b9e97d25155)
endif()

warptab_find_library(json nlohmann_json 3.11 nlohmann_json::nlohmann_json)
if(NOT TARGET warptab_json)
  warptab_fetch_headers(json include https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
                        d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
endif()

warptab_find_library(fmt fmt 9 fmt::fmt)
if(NOT TARGET warptab_fmt)
  warptab_fetch_headers(fmt include https://github.com/fmtlib/fmt/archive/refs/tags/10.2.1.tar.gz
                        1250e4cc58bf06ee631567523f48848dc4596133e163f02615c97f78bab6c811)
endif()
get_target_property(fmt_library warptab_fmt INTERFACE_LINK_LIBRARIES)
if(NOT fmt_library)
  target_compile_definitions(warptab_fmt INTERFACE FMT_HEADER_ONLY)
endif()
# fmt 11 moved fmt::join to this header. A host's own copy of fmt gives no version.
if(NOT warptab_fmt_VERSION OR warptab_fmt_VERSION VERSION_GREATER_EQUAL 11)
  target_compile_options(warptab_fmt INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include fmt/ranges.h>")
endif()

warptab_find_headers(boost boost/version.hpp BOOST_VERSION 107400 ${Boost_INCLUDE_DIRS} ${Boost_ROOT} ${BOOST_ROOT}
                     ENV BOOST_ROOT)
if(NOT TARGET warptab_boost)
  warptab_fetch_headers(boost . https://archives.boost.io/release/1.83.0/source/boost_1_83_0.tar.bz2
                        6478edfe2f3305127cffe8caf73ea0176c53769f4bf1585be237eb30798c3b8e)
endif()
target_compile_definitions(warptab_boost INTERFACE BOOST_ALL_NO_LIB)

warptab_find_headers(xxhash xxhash.h XXH_VERSION_MINOR 8)
if(NOT TARGET warptab_xxhash)
  warptab_fetch_headers(xxhash . https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.2.tar.gz
                        baee0c6afd4f03165de7a4e67988d16f0f2b257b51d0e3cb91909302a26a79c4)
endif()
target_compile_definitions(warptab_xxhash INTERFACE XXH_INLINE_ALL)
