"""Compiles warptab's kernels through NVRTC, and keeps them on disk."""

from __future__ import annotations

import functools
import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path

PREFIX = Path(__file__).parent
INCLUDE = PREFIX / "include"
KERNELS = PREFIX / "kernels"
LANGUAGE_OPTIONS = ("--std=c++17", "--device-int128")

_DIGEST_BYTES = hashlib.sha256().digest_size


def nvrtc_options() -> tuple[str, ...]:
    """What NVRTC needs for text from `cuda_source`, as in `cupy.RawKernel(..., options=nvrtc_options())`."""
    return (*LANGUAGE_OPTIONS, f"-I{INCLUDE}")


@functools.cache
def release_digest() -> str:
    """It changes with any header or template, and so with anything that a kernel is made of besides its table."""
    digest = hashlib.sha256()
    for folder in (INCLUDE / "warptab", KERNELS, PREFIX / "share" / "warptab" / "templates"):
        for parent, _, names in sorted(os.walk(folder)):
            for name in sorted(names):
                if name.endswith((".hpp", ".cuh", ".j2")):
                    digest.update(Path(parent, name).read_bytes())
    return digest.hexdigest()


def cache_folder() -> Path:
    chosen = os.environ.get("WARPTAB_CACHE")
    return (
        Path(chosen) if chosen else Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "warptab")
    )


def cubin(
    key: str, source: Callable[[], str], kernel: str, architecture: int, cuda_release: int, fresh: bool
) -> tuple[bytes, bytes]:
    """The cubin of one instance of a kernel template, and its name there. `key` stands for the text of `source`."""
    # Up to 13.0 at least, NVRTC would otherwise take a generic lambda in a kernel for host code.
    options = (*LANGUAGE_OPTIONS, "-default-device", f"--gpu-architecture=sm_{architecture}")
    name = hashlib.sha256(f"{release_digest()} {options} {kernel} {key}".encode()).hexdigest()
    path = cache_folder() / f"{name}.kernel"
    entry = None if fresh else _read_entry(path)
    if entry is None:
        # Imported here, so that a process which finds every kernel in the cache starts sooner.
        from warptab import _nvrtc

        binary, symbol = _nvrtc.compile_kernel(
            source(), kernel, (*options, f"-I{INCLUDE}", f"-I{KERNELS}"), cuda_release
        )
        entry = symbol + b"\n" + binary
        _write_entry(path, entry)
    symbol, _, binary = entry.partition(b"\n")
    return binary, symbol


def _checksum(path: Path, entry: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + entry).digest()


def _read_entry(path: Path) -> bytes | None:
    """None if the file is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    entry = stored[_DIGEST_BYTES:]
    return entry if stored[:_DIGEST_BYTES] == _checksum(path, entry) else None


def _write_entry(path: Path, entry: bytes) -> None:
    """Another process sees the whole file or none."""
    partial = path.with_suffix(f".{os.urandom(8).hex()}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            partial.write_bytes(_checksum(path, entry) + entry)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as failure:
        _report_unwritable(path.parent, failure.strerror)


@functools.cache
def _report_unwritable(folder: Path, reason: str | None) -> None:
    message = "cannot keep kernels in %s (%s), so each process compiles its own; set WARPTAB_CACHE to another folder"
    logging.getLogger("warptab").warning(message, folder, reason)
