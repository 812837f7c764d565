// A table's coordinates, through the runtime's own code.
#pragma once

#include <cstdint>
#include <string>
#include <warptab/detail/sobol/stream.hpp>

#include "base/sobol_names.hpp"
#include "sobol/table.hpp"

namespace warptab::sobol {

/// The table must outlive it. It goes as far as the columns do, so check positions with Table::reaches.
sobol_view<u64> view_of(const Table& table);

/// What the convention's output makes of a word. A float is widened, and a raw word may be rounded.
double number_of(std::uint64_t word, const convention& rules);

/// The same for the point at `index`, where `first_point` may apply.
double number_at(std::uint64_t index, std::uint64_t word, const convention& rules);

/// Appends that coordinate as "%.17g", "%.9g" or an integer: digits enough to read it back exactly.
void append_coordinate(std::string& text, std::uint64_t index, std::uint64_t word, const convention& rules);

constexpr bool gives_floats(output kind) { return kind == output::uniform_float || kind == output::normal_float; }

}  // namespace warptab::sobol
