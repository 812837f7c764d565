// A thread's place in its block, for work that the whole block shares.
#pragma once

#include <warptab/config.hpp>

namespace warptab {

struct block_place {
  /// Counted from 0 over all of the block's dimensions, so that consecutive ranks share a warp.
  u32 rank;
  u32 size;
};

}  // namespace warptab
