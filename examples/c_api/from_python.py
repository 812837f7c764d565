"""Fills PyTorch and CuPy arrays in place on the GPU, or else a host array: from_python.py LIBRARY."""

import array
import ctypes
import importlib
import importlib.util
import sys
from ctypes import byref, c_uint64, c_void_p
from typing import Any

FLOAT, POINT_MAJOR, NORMAL = 0, 1, 2
COUNT, DIMENSIONS = 1024, 16


class Points(ctypes.Structure):
    """warptab_points."""

    _fields_ = [
        *((name, c_uint64) for name in ("first", "count", "stride", "seed")),
        ("dimensions", ctypes.c_uint32),
        *((name, ctypes.c_int) for name in ("layout", "output", "scramble")),
    ]


if len(sys.argv) != 2:
    sys.exit(__doc__)
library = ctypes.CDLL(sys.argv[1])
library.warptab_last_error.restype = ctypes.c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(library.warptab_last_error().decode())


paths = c_void_p()
check(library.model_find(b"paths", byref(paths)))
points = Points(count=COUNT, layout=POINT_MAJOR, output=NORMAL)


def fill_on_gpu(address: int, size: int, stream: int) -> None:
    check(library.warptab_fill_cuda(paths, byref(points), FLOAT, c_void_p(address), c_uint64(size), c_void_p(stream)))


def with_torch(torch: Any) -> Any:
    normals = torch.empty(COUNT, DIMENSIONS, dtype=torch.float32, device="cuda")
    fill_on_gpu(normals.data_ptr(), normals.numel(), torch.cuda.current_stream().cuda_stream)
    return normals


def with_cupy(cupy: Any) -> Any:
    normals = cupy.empty((COUNT, DIMENSIONS), dtype=cupy.float32)
    fill_on_gpu(normals.data.ptr, normals.size, cupy.cuda.get_current_stream().ptr)
    return normals


def on_host() -> list[float]:
    normals = array.array("f", [0.0] * (COUNT * DIMENSIONS))
    address, size = normals.buffer_info()
    check(library.warptab_fill(paths, byref(points), FLOAT, c_void_p(address), c_uint64(size), 1))
    return normals.tolist()


def main() -> int:
    expected = on_host()
    # Points 2 and 3 of the first dimension are the upper and lower quartiles.
    right = abs(expected[2 * DIMENSIONS] - 0.6744898) < 1e-6 and abs(expected[3 * DIMENSIONS] + 0.6744898) < 1e-6
    print(f"host: {'right' if right else 'wrong'}")
    for name, fill in (("torch", with_torch), ("cupy", with_cupy)):
        module = importlib.import_module(name) if importlib.util.find_spec(name) else None
        if module is None or not module.cuda.is_available():
            print(f"{name}: skipped, since it is absent or has no GPU")
            continue
        same = fill(module).flatten().tolist() == expected
        print(f"{name}: {'the same bits as' if same else 'differs from'} the host")
        right = right and same
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
