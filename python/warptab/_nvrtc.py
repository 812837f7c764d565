"""NVRTC, NVIDIA's compiler library. ctypes lets go of the GIL while it runs."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import glob
import os
import sys
from collections.abc import Iterator, Sequence

from warptab._errors import GpuError

OLDEST_RELEASE = 12
NEWEST_RELEASE = 13


def _candidates(release: int) -> Iterator[str]:
    """NVIDIA's wheels come first, then the system's libraries, and then a toolkit that the system does not list."""
    name = f"libnvrtc.so.{release}"
    for folder in sys.path:
        yield from glob.glob(os.path.join(glob.escape(folder), "nvidia", "*", "lib", name))
    yield name
    yield os.path.join(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64", name)


@functools.cache
def _library(cuda_release: int) -> ctypes.CDLL:
    """The newest NVRTC whose code a driver for that release of CUDA can run."""
    for release in range(cuda_release, OLDEST_RELEASE - 1, -1):
        for path in _candidates(release):
            with contextlib.suppress(OSError):
                library = ctypes.CDLL(path)
                # NVRTC looks for this by name alone, and so would miss the one beside it.
                for builtins in glob.glob(os.path.join(glob.escape(os.path.dirname(path)), "libnvrtc-builtins.so.*")):
                    ctypes.CDLL(builtins)
                return library
    if cuda_release < OLDEST_RELEASE:
        raise GpuError(f"the driver runs CUDA {cuda_release}, but warptab needs {OLDEST_RELEASE} or later; update it")
    extra = f"cu{min(cuda_release, NEWEST_RELEASE)}"
    raise GpuError(f"cannot find NVRTC, which compiles the kernels; install warptab with the extra [{extra}]")


class _Program:
    def __init__(self, source: str, cuda_release: int) -> None:
        self.nvrtc = _library(cuda_release)
        self.nvrtc.nvrtcGetErrorString.restype = ctypes.c_char_p
        self.handle = ctypes.c_void_p()
        self.check(
            self.nvrtc.nvrtcCreateProgram(ctypes.byref(self.handle), source.encode(), b"warptab.cu", 0, None, None)
        )

    def close(self) -> None:
        self.nvrtc.nvrtcDestroyProgram(ctypes.byref(self.handle))

    def check(self, status: int, details: str = "") -> None:
        if status != 0:
            raise GpuError(f"NVRTC failed: {self.nvrtc.nvrtcGetErrorString(status).decode()}\n{details}".rstrip())

    def compile(self, options: Sequence[str]) -> None:
        words = (ctypes.c_char_p * len(options))(*map(os.fsencode, options))
        status = self.nvrtc.nvrtcCompileProgram(self.handle, len(options), words)
        self.check(status, self.output("ProgramLog").rstrip(b"\0").decode(errors="replace"))

    def output(self, kind: str) -> bytes:
        """`kind` is "CUBIN", "PTX" or "ProgramLog"."""
        size = ctypes.c_size_t()
        self.check(getattr(self.nvrtc, f"nvrtcGet{kind}Size")(self.handle, ctypes.byref(size)))
        buffer = ctypes.create_string_buffer(size.value)
        self.check(getattr(self.nvrtc, f"nvrtcGet{kind}")(self.handle, buffer))
        return buffer.raw


def compile_kernel(source: str, kernel: str, options: Sequence[str], cuda_release: int) -> tuple[bytes, bytes]:
    """The cubin of the instance that the expression `kernel` names, and its symbol."""
    with contextlib.closing(_Program(source, cuda_release)) as program:
        program.check(program.nvrtc.nvrtcAddNameExpression(program.handle, kernel.encode()))
        program.compile(options)
        symbol = ctypes.c_char_p()
        program.check(program.nvrtc.nvrtcGetLoweredName(program.handle, kernel.encode(), ctypes.byref(symbol)))
        return program.output("CUBIN"), symbol.value or b""


def compile_ptx(source: str, options: Sequence[str], cuda_release: int) -> bytes:
    with contextlib.closing(_Program(source, cuda_release)) as program:
        program.compile(options)
        return program.output("PTX").rstrip(b"\0")
