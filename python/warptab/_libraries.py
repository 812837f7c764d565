"""What differs between NumPy, PyTorch, CuPy and JAX: how to make an array, hand it over, and order work on it.

A library is imported only when the caller has named it, or has passed one of its arrays.
"""

from __future__ import annotations

import functools
import importlib
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from warptab import _native
from warptab._errors import Error, GpuError

# An array and a device, both of the library's own type.
Array = Any
Device = Any

LEGACY_DEFAULT_STREAM = 1


class Library(ABC):
    name: str

    @abstractmethod
    def find_device(self, device: Any) -> Device:
        """The device that the caller means by None, by a text such as "cuda:1", or by one of the library's own."""

    @abstractmethod
    def empty(self, shape: tuple[int, ...], dtype: str, device: Device) -> Array: ...

    @abstractmethod
    def export(self, array: Array) -> object:
        """What the native module takes. Work on stream() finds the array's numbers ready."""

    def export_result(self, array: Array) -> object:
        """The same for an array of the caller's that is to be written."""
        return self.export(array)

    def device_of(self, array: Array) -> Device:
        return array.device

    def stream(self, device: Device) -> int:
        return 0

    def finished(self, array: Array, shape: tuple[int, ...]) -> Array:
        """The caller's result, once the work that writes an array from empty() is queued."""
        return array


def _gpu_number(device: str) -> int | None:
    """None for "cuda" alone."""
    kind, _, number = device.partition(":")
    if kind not in ("cuda", "gpu") or not (number == "" or number.isdigit()):
        raise Error(f'device is {device!r}, but it must be "cpu", "cuda" or a GPU such as "cuda:1"')
    return int(number) if number else None


class NumPy(Library):
    name = "numpy"

    def find_device(self, device: Any) -> Device:
        if device not in (None, "cpu"):
            raise Error(f'NumPy has no arrays on {device!r}; pass library="torch", "cupy" or "jax"')

    def empty(self, shape: tuple[int, ...], dtype: str, device: Device) -> Array:
        return np.empty(shape, dtype)

    def export(self, array: Array) -> object:
        if array.dtype.kind not in "iuf" or array.dtype.itemsize > 8:
            raise TypeError(f"an array must hold integers, or floats of 16, 32 or 64 bits, not {array.dtype}")
        return array if self._is_plain(array) else array.astype(array.dtype.newbyteorder("="))

    def export_result(self, array: Array) -> object:
        if not array.flags.writeable:
            raise Error("out is read-only")
        if not self._is_plain(array):
            raise TypeError("out must be aligned, and in this machine's byte order")
        return self.export(array)

    def device_of(self, array: Array) -> Device:
        return None

    def finished(self, array: Array, shape: tuple[int, ...]) -> Array:
        return array if shape else array[()]

    @staticmethod
    def _is_plain(array: Array) -> bool:
        return bool(array.dtype.isnative and array.flags.aligned)


class PyTorch(Library):
    name = "torch"

    def __init__(self) -> None:
        self.torch = importlib.import_module("torch")
        # Unlike __dlpack__, this adds no wait for a stream, and takes a tenth of the time.
        self.to_dlpack = importlib.import_module("torch.utils.dlpack").to_dlpack

    def find_device(self, device: Any) -> Device:
        found = self.torch.empty(0).device if device is None else self.torch.device(device)
        if found.type == "cuda" and not self.torch.cuda.is_available():
            raise GpuError("there is no usable GPU: PyTorch finds none")
        return found

    def empty(self, shape: tuple[int, ...], dtype: str, device: Device) -> Array:
        return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=device)

    def export(self, array: Array) -> object:
        if type(array).__torch_dispatch__ is not self.torch.Tensor.__torch_dispatch__:
            raise TypeError(f"a {type(array).__name__} does not hold its own numbers; pass a plain tensor")
        if array.requires_grad and self.torch.is_grad_enabled():
            raise Error("autograd cannot follow a table; pass tensor.detach(), and take derivatives from with_gradient")
        return self.to_dlpack(array.resolve_neg())

    def export_result(self, array: Array) -> object:
        if array.is_neg():
            raise Error("out is a negated view")
        # Autograd then refuses to use what the tensor held before, as it does after PyTorch's own writes.
        if not array.is_inference():
            self.torch.autograd.graph.increment_version(array)
        return self.export(array)

    def stream(self, device: Device) -> int:
        return int(self.torch.cuda.current_stream(device).cuda_stream) if device.type == "cuda" else 0


class CuPy(Library):
    """Its devices are their numbers."""

    name = "cupy"

    def __init__(self) -> None:
        self.cupy = importlib.import_module("cupy")

    def find_device(self, device: Any) -> Device:
        if device == "cpu":
            raise Error('CuPy has no arrays on the CPU; pass library="numpy"')
        if not self.cupy.is_available():
            raise GpuError("there is no usable GPU: CuPy finds none")
        return self.cupy.cuda.Device(_gpu_number(device) if isinstance(device, str) else device).id

    def empty(self, shape: tuple[int, ...], dtype: str, device: Device) -> Array:
        with self.cupy.cuda.Device(device):
            return self.cupy.empty(shape, dtype)

    def export(self, array: Array) -> object:
        return array.__dlpack__(stream=-1)

    def device_of(self, array: Array) -> Device:
        return array.device.id

    def stream(self, device: Device) -> int:
        with self.cupy.cuda.Device(device):
            return int(self.cupy.cuda.get_current_stream().ptr)


class Jax(Library):
    """JAX shows no stream of its own. DLPack makes the default stream wait for its arrays, and a call then waits for
    that stream, since JAX would neither wait for a result nor keep an argument alive."""

    name = "jax"

    def __init__(self) -> None:
        self.jax = importlib.import_module("jax")

    def find_device(self, device: Any) -> Device:
        if device is None:
            return self.device_of(self.jax.numpy.zeros(0))
        if not isinstance(device, str):
            return device
        if device == "cpu":
            return self.jax.devices("cpu")[0]
        number = _gpu_number(device) or 0
        try:
            return self.jax.local_devices(backend="gpu")[number]
        except (RuntimeError, IndexError) as failure:
            raise GpuError(f"there is no usable GPU: JAX finds no {device}") from failure

    def empty(self, shape: tuple[int, ...], dtype: str, device: Device) -> Array:
        if self.jax.dtypes.canonicalize_dtype(dtype) != dtype:
            raise TypeError(f"JAX has no {dtype} unless jax_enable_x64 is set; set that, or ask for 32 bits")
        # JAX may share the memory of a single number between arrays.
        with self.jax.default_device(device):
            return self.jax.numpy.empty(shape or (1,), dtype)

    def export(self, array: Array) -> object:
        on_cpu = self.device_of(array).platform == "cpu"
        return array.block_until_ready().__dlpack__() if on_cpu else array.__dlpack__(stream=LEGACY_DEFAULT_STREAM)

    def export_result(self, array: Array) -> object:
        raise Error("a JAX array is read-only, so it cannot be out; use the array that the call returns")

    def device_of(self, array: Array) -> Device:
        if isinstance(array, self.jax.core.Tracer):
            raise TypeError(
                "JAX cannot trace a table; call it outside jit, vmap and grad, or through jax.pure_callback"
            )
        devices = array.devices()
        if len(devices) != 1:
            raise Error("an array is spread over several devices; pass each of its shards alone")
        return next(iter(devices))

    def stream(self, device: Device) -> int:
        return LEGACY_DEFAULT_STREAM

    def finished(self, array: Array, shape: tuple[int, ...]) -> Array:
        device = self.device_of(array)
        if device.platform != "cpu":
            _native.wait_for(device.local_hardware_id, LEGACY_DEFAULT_STREAM)
        return array if shape else array.reshape(())


_LIBRARIES: dict[str, type[Library]] = {"numpy": NumPy, "torch": PyTorch, "cupy": CuPy, "jax": Jax}


@functools.cache
def library_named(name: str) -> Library:
    if name == "pytorch":
        return library_named("torch")
    if name not in _LIBRARIES:
        raise Error(f"library is {name!r}, but it must be one of: {', '.join(_LIBRARIES)}")
    return _LIBRARIES[name]()


def library_of(array: object) -> Library | None:
    """None for anything that is no array, such as a number or a list."""
    kind: type = type(array)
    return _library_of_type(kind)


@functools.cache
def _library_of_type(kind: type) -> Library | None:
    for base in kind.__mro__:
        package = base.__module__.partition(".")[0]
        if base.__name__ == "MaskedArray":
            raise TypeError("a mask would be lost; pass array.filled(numpy.nan)")
        if package in ("jax", "jaxlib"):
            return library_named("jax")
        if package in _LIBRARIES and base.__name__ in ("ndarray", "Tensor"):
            return library_named(package)
    return None


def as_numpy(array: Any) -> np.ndarray[Any, Any]:
    """Any library's array, or nested lists, on the CPU."""
    library = library_of(array)
    if isinstance(library, PyTorch):
        array = array.detach().cpu().numpy()
    elif isinstance(library, CuPy):
        array = array.get()
    return np.asarray(array)


def dtype_name(dtype: Any) -> str:
    """ "float32" for that text, and for each library's own name of it."""
    is_torch = type(dtype).__module__ == "torch"
    return str(dtype).removeprefix("torch.") if is_torch else np.dtype(dtype).name
