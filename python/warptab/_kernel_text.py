"""A table inside the user's own kernel: source text for NVRTC, and a device function for Numba."""

from __future__ import annotations

import hashlib
import importlib
from typing import Any

from warptab._compiler import nvrtc_options, release_digest

C_TYPES = {
    "float32": "float",
    "float64": "double",
    **{f"{sign}int{bits}": f"warptab::{sign or 'i'}{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def kernel_text(header: str, name: str) -> str:
    """A generated header as the start of a kernel's source. CuPy's cache sees the text alone, and none of the files
    that it includes, so the text holds all of the table and a digest of those files."""
    body = header[header.index("#pragma once\n") :].removeprefix("#pragma once\n")
    return f"// The warptab table {name}, for the headers {release_digest()}.\n{body}\nusing warptab_tables::{name};\n"


def numba_function(text: str, call: str, parameters: list[str], result: str, results: int = 1) -> Any:
    """`call` is a C++ expression in the arguments x0, x1 and so on, whose dtypes are `parameters`. It gives `results`
    numbers of the dtype `result`."""
    from warptab import _nvrtc

    cuda = importlib.import_module("numba.cuda")
    types = importlib.import_module("numba").types
    name = "warptab_" + hashlib.sha256(f"{text} {call} {parameters}".encode()).hexdigest()[:16]
    numbers = f"warptab::exact::record<{C_TYPES[result]}, {results}>"
    declarations = "".join(f", {C_TYPES[dtype]} x{i}" for i, dtype in enumerate(parameters))
    # Numba's functions write their result through a pointer, and return a status.
    source = f"""{text}
extern "C" __device__ int {name}({numbers}* result{declarations}) {{
  *result = warptab::detail::bit_cast<{numbers}>({call});
  return 0;
}}
"""
    # PTX for the oldest architecture links for every later one.
    options = (*nvrtc_options(), "--relocatable-device-code=true", "--gpu-architecture=compute_75")
    ptx = _nvrtc.compile_ptx(source, options, cuda.runtime.get_version()[0])
    returned = getattr(types, result) if results == 1 else types.UniTuple(getattr(types, result), results)
    signature = returned(*(getattr(types, dtype) for dtype in parameters))
    return cuda.declare_device(name, signature, link=cuda.PTXSource(ptx))


def numba_quantile(text: str, result: str) -> Any:
    """The distribution `table` of the text. It takes a float32 as such, since the 0 and 1 of a float stand for wider
    cells than those of a double."""
    of_float, of_double = (numba_function(text, "table{}(x0)", [dtype], result) for dtype in ("float32", "float64"))
    float32 = importlib.import_module("numba").types.float32

    def quantile(u: Any) -> Any:
        return of_float(u) if isinstance(u, float32) else of_double(u)

    return importlib.import_module("numba.cuda").jit(device=True)(quantile)
