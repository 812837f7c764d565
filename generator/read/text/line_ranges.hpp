// The ranges of lines that keys name.
#pragma once

#include <cstdint>
#include <span>

#include "base/inputs.hpp"
#include "base/key_value.hpp"

namespace warptab::read {

struct LineRange {
  /// Both count from 1.
  std::uint32_t first, last;

  bool contains(std::uint32_t line) const { return first <= line && line <= last; }
};

/// From "7", "13-38", or "13-" for all lines from there on.
LineRange line_range(const KeyValue& value, const SourceFile& file);

/// A copy of the file whose other lines are empty, so that errors still count lines as the file does. Without ranges,
/// the file itself.
const SourceFile& keep_lines(const SourceFile& file, std::span<const KeyValue> ranges, Inputs& inputs);

}  // namespace warptab::read
