// The layouts that a lookup table can have, and their names.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lut/staging.hpp"

namespace warptab::plan {

/// What a name such as "slopes-index2-x16" stands for, in `storage_layout` and in lock files.
struct LutLayout {
  lut::Layout data;
  lut::Staging staging;
};

/// A table's data in one layout.
struct LutData {
  LutData(const lut::Form& form, const lut::Layout& layout);

  lut::Layout layout;
  lookup::shape shape;
  std::vector<lut::NamedArray> arrays;
  std::uint64_t bytes;

  /// The grid that holds most of the table.
  const lookup::grid& leading() const { return shape.main.inputs != 0 ? shape.main : shape.shapers[0]; }
  bool has(lut::Role role) const;
};

struct LayoutPart {
  std::string name;
  /// What is good about it, in a few words, or nothing.
  std::string merit;
};

/// The parts of a layout's name. A table leaves out those that do not apply to it.
std::vector<LayoutPart> layout_parts(const LutData& data, const lut::Staging& staging);
std::string layout_name(const LutData& data, const lut::Staging& staging);

/// The layout of this table that has the name, if there is one.
std::optional<LutLayout> parse_layout(std::string_view name, const lut::Form& form);

/// The layouts of a table's data that are worth trying. The first is the smallest.
std::vector<std::shared_ptr<const LutData>> data_layouts(const lut::Form& form);

/// Whether an index is both smaller than a byte a knot and too small for its knots. That saves shared memory, and
/// nothing that is scarce elsewhere.
bool has_coarse_index(const lut::Form& form, const LutData& data);

/// The stagings that are worth trying, but for those of a part of the values.
std::vector<lut::Staging> stagings(const LutData& data);

/// The most turns that the values can take where they lie whole, as in global memory.
std::uint32_t turns_in_place(const LutData& data);

}  // namespace warptab::plan
