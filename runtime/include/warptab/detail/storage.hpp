// The memories that can hold a table on a GPU.
#pragma once

namespace warptab::detail {

/// The values of the `storage` key. A generated table is never `automatic`.
enum class storage { constant_expression, constant, global, shared, warp, texture, automatic };

}  // namespace warptab::detail
