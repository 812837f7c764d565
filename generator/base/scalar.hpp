// The types of a table's numbers, and their names.
#pragma once

#include <warptab/detail/scalar.hpp>

#include "base/enum_names.hpp"

namespace warptab {

using Scalar = detail::scalar;

template <>
inline constexpr auto enum_names<Scalar> = std::to_array<Named<Scalar>>({
    {Scalar::f32, "float"},
    {Scalar::f64, "double"},
    {Scalar::f16, "half"},
    {Scalar::i8, "int8"},
    {Scalar::u8, "uint8"},
    {Scalar::i16, "int16"},
    {Scalar::u16, "uint16"},
    {Scalar::i32, "int32"},
    {Scalar::u32, "uint32"},
    {Scalar::i64, "int64"},
    {Scalar::u64, "uint64"},
});

}  // namespace warptab
