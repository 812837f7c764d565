// The keys that every kind of table follows.
#pragma once

#include <cstddef>
#include <string_view>

#include "manifest/sobol_options.hpp"

namespace warptab::sobol {

using manifest::SobolOptions;

/// Dimensions from `begin` up to `end`, counted from 0.
struct Selection {
  std::size_t begin;
  std::size_t end;
};

/// What `first_dimension` and `dimensions` take from a table of `available` dimensions.
Selection select_dimensions(const SobolOptions& options, std::size_t available, std::string_view table);

inline bool has_expected_output(const SobolOptions& options) {
  return options.expect.given() || options.expect_far.given();
}

/// The letters of `fields`, such as "dsam".
std::string stated_fields(const SobolOptions& options);

/// For errors about numbers that may be starting values.
inline constexpr std::string_view fields_note =
    "note: for starting values too few or too mutated to show their layout, state it with fields and symbol";

/// `key = "word"`
template <class Enum>
std::string setting(std::string_view key, Enum value) {
  return fmt::format("{} = \"{}\"", key, name_of(value));
}

}  // namespace warptab::sobol
