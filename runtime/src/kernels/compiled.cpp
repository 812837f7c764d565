// One target's kernels. The build compiles this file once for each, with that target's flags.
//
// Highway's per-function attributes would not reach the core's templates, which are defined outside them. Everything
// here lives in the target's namespace or is inlined, so the linker cannot hand these instructions to other callers.
#include "kernels/common_lookups.hpp"
#include "kernels/sobol.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

const kernels compiled{map_words<u32>, map_words<u64>, look_up};

}  // namespace warptab::cpu::WARPTAB_TARGET
