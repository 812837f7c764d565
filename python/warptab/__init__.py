"""Sobol points and lookup tables as NumPy, PyTorch, CuPy and JAX arrays, with the bits of warptab's headers.

>>> import warptab
>>> warptab.Sobol(2, like="scipy").random(3).tolist()
[[0.0, 0.0], [0.5, 0.5], [0.75, 0.25]]
>>> float(warptab.Table(knots=[0.0, 1.0, 3.0], data=[0.0, 2.0, 3.0])(2.0))
2.5
"""

import os
import sys

from warptab import _native
from warptab._compiler import PREFIX, nvrtc_options
from warptab._errors import Error, GpuError
from warptab._sobol import Sobol
from warptab._table import Table

__all__ = ["Error", "GpuError", "Sobol", "Table", "nvrtc_options"]
__version__: str = _native.version

_native.locate(os.fspath(PREFIX), sys.executable)
