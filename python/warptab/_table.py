"""warptab.Table."""

from __future__ import annotations

from typing import Any

import numpy as np

from warptab import _kernel_text, _native
from warptab._errors import Error
from warptab._libraries import Array, Device, Library, as_numpy, dtype_name, library_named, library_of
from warptab._recipe import Path, Recipe, add_files, load, log_notes, recipe_of

_INT64 = range(-(2**63), 2**63)

_TYPE_NAMES = {"float16": "half", "float32": "float", "float64": "double"}


def _is_interpolated(recipe: Recipe, knots: Any) -> bool:
    has_axes = knots is not None or "domain" in recipe.keys
    return recipe.keys.get("interpolation", ["linear" if has_axes else "index"]) != ["index"]


class Table:
    """A lookup table or a distribution, which gives the bits of `warptab lut eval` and of its generated header.

    The keywords are the keys of a manifest's `[lut.NAME]` table, such as `source="gamma.csv"`, `formula="exp(-x)"` or
    `interpolation="natural"`. `manifest` and `table` take a table from a manifest, and other keywords replace its keys.

    `data` is an array of values in place of `source`, and its dtype is the default type. `knots` holds a vector for
    each of its axes, or is the one vector. A further, last axis of `data` holds several outputs.

    A table never changes, so any number of threads may call it. A pickle holds its keys and its files.
    """

    __module__ = "warptab"

    def __init__(
        self,
        *,
        knots: Any = None,
        data: Any = None,
        manifest: Path | None = None,
        table: str | None = None,
        **keys: Any,
    ) -> None:
        if keys.get("type") is not None:
            name = keys["type"] if isinstance(keys["type"], str) else dtype_name(keys["type"])
            keys["type"] = _TYPE_NAMES.get(name, name)
        recipe = recipe_of(manifest, table, keys)
        for name, key, given in (("data", "source", data), ("knots", "axis_files", knots)):
            if given is not None and key in recipe.keys:
                raise Error(f"{name} takes the place of {key}; give only one of them")
        if data is not None:
            values = as_numpy(data)
            add_files(recipe, "source", "data", [values])
            # Wide integers that are interpolated give doubles, as in NumPy's own arithmetic.
            if values.dtype.kind in "iu" and values.itemsize >= 4 and _is_interpolated(recipe, knots):
                recipe.keys.setdefault("type", ["double"])
        if knots is not None:
            is_one_vector = len(knots) == 0 or np.ndim(as_numpy(knots[0])) == 0
            add_files(recipe, "axis_files", "knots", [knots] if is_one_vector else list(knots))
        self._load(recipe)
        log_notes(self.notes)

    def _load(self, recipe: Recipe) -> None:
        self._native, self._recipe = load(recipe, _native.load_table)
        native = self._native
        self._dtype = native.dtype
        self._arguments = native.inputs + native.family
        # One output, or one input, gets no axis of its own.
        self._output_axis = (native.outputs,) if native.outputs > 1 else ()
        self._input_axis = (native.inputs,) if native.inputs > 1 else ()

    @property
    def inputs(self) -> list[str]:
        """The name of each input."""
        return self._native.input_names

    @property
    def outputs(self) -> list[str]:
        """The name of each output."""
        return self._native.output_names

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the results."""
        return np.dtype(self._dtype)

    @property
    def notes(self) -> list[str]:
        """What was inferred from the source. The logger "warptab" gets these too, at the level INFO."""
        return self._native.notes

    def __call__(self, *arguments: Any, out: Array | None = None) -> Array:
        """Looks up an array or a number for each input, after the member if the table is a family.

        The arguments are broadcast against each other, and rounded to the table's type. The result is of their library,
        and on their device and stream. Several outputs give it a further, last axis. `out` is an array to write it to.
        """
        library, device, shape, given = self._prepare(arguments)
        stream = library.stream(device)
        whole = shape + self._output_axis
        if out is not None:
            if library_of(out) is not library:
                raise TypeError(f"out must be an array of {library.name}, as the arguments are")
            if tuple(out.shape) != whole:
                raise Error(f"out has the shape {tuple(out.shape)}, but the result has {whole}")
            if not self._native.evaluate(given, shape, library.export_result(out), None, stream):
                out[...] = self(*arguments)
            return out
        values = library.empty(whole, self._dtype, device)
        self._native.evaluate(given, shape, library.export(values), None, stream)
        return library.finished(values, whole)

    def with_gradient(self, *arguments: Any) -> tuple[Array, Array]:
        """The values of a call, and their derivatives. With several inputs, a last axis holds one for each."""
        if self._native.indexed or self._native.is_distribution:
            raise Error(
                f"{'a table that is read by index' if self._native.indexed else 'a distribution'} has no gradient"
            )
        library, device, shape, given = self._prepare(arguments)
        whole = shape + self._output_axis
        values = library.empty(whole, self._dtype, device)
        slopes = library.empty(whole + self._input_axis, self._dtype, device)
        self._native.evaluate(given, shape, library.export(values), library.export(slopes), library.stream(device))
        return library.finished(values, whole), library.finished(slopes, whole + self._input_axis)

    def _prepare(self, arguments: tuple[Any, ...]) -> tuple[Library, Device, tuple[int, ...], list[object]]:
        """The arrays' library, device and common shape, and each argument as the native module takes it."""
        if len(arguments) != self._arguments:
            names = ["member"] * self._native.family + self.inputs
            hint = "; for points in the rows of one array, call table(*points.T)" if len(arguments) == 1 else ""
            raise TypeError(f"the table takes ({', '.join(names)}), but the call has {len(arguments)}{hint}")
        common: Library | None = None
        device = None
        shape: tuple[int, ...] = ()
        given: list[object] = []
        for argument in arguments:
            library = library_of(argument)
            if library is None:
                number = argument.item() if isinstance(argument, np.generic) else argument
                if type(number) is float or (type(number) is int and number in _INT64):
                    given.append(number)
                    continue
                library, argument = library_named("numpy"), np.asarray(argument)
            if common is None:
                common, device, shape = library, library.device_of(argument), tuple(argument.shape)
            elif library is not common:
                raise TypeError(f"the arrays are of {common.name} and of {library.name}; convert them to one library")
            elif argument.shape != shape:
                shape = np.broadcast_shapes(shape, argument.shape)
            given.append(library.export(argument))
        return common or library_named("numpy"), device, shape, given

    def cuda_source(self, name: str) -> str:
        """Text to put before a kernel's source. It defines the type `name` as a generated header does, so the kernel
        calls `name{}(x)`. Compile it with `warptab.nvrtc_options()`."""
        return _kernel_text.kernel_text(_native.table_header(self._recipe, name), name)

    def numba_function(self) -> Any:
        """A device function for Numba's CUDA kernels. It takes a number for each argument of a call, and gives a
        number, or a tuple for several outputs."""
        native = self._native
        if native.is_distribution:
            return _kernel_text.numba_quantile(self.cuda_source("table"), self._dtype)
        parameters = ["int64"] * native.family + ["int64" if native.indexed else self._dtype] * native.inputs
        call = f"table{{}}({', '.join(f'x{i}' for i in range(len(parameters)))})"
        return _kernel_text.numba_function(self.cuda_source("table"), call, parameters, self._dtype, native.outputs)

    def __getstate__(self) -> dict[str, Any]:
        return self._recipe._asdict()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._load(Recipe(**state))

    def __repr__(self) -> str:
        return f"<warptab.Table from {', '.join(self.inputs)} to {', '.join(self.outputs)}, {self._dtype}>"
