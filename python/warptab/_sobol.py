"""warptab.Sobol."""

from __future__ import annotations

import functools
import operator
import threading
from typing import Any

import numpy as np

from warptab import _kernel_text, _native
from warptab._errors import Error
from warptab._libraries import Array, dtype_name, library_named, library_of
from warptab._recipe import Path, Recipe, load, log_notes, recipe_of
from warptab._table import Table

# By `like` and the key of the seed.
_LIBRARY_SEEDS = {
    ("scipy", "seed"): _native.LibrarySeed.scipy_seed,
    ("scipy", "rng"): _native.LibrarySeed.scipy_rng,
    ("pytorch", "seed"): _native.LibrarySeed.pytorch,
}


@functools.lru_cache(maxsize=16)
def _unseeded(like: str, dimensions: str) -> _native.Points:
    return _native.load_points(Recipe(None, None, {"like": [like], "dimensions": [dimensions]}, {}))[0]


def _from_seed_alone(recipe: Recipe) -> _native.Points | None:
    """SciPy's or PyTorch's usual stream. Programs make one for each seed, so its built-in table is read only once."""
    keys = {key: values[0] for key, values in recipe.keys.items() if len(values) == 1}
    key = "rng" if "rng" in keys else "seed"
    if recipe.manifest is not None or recipe.keys.keys() != keys.keys() or keys.keys() != {"like", "dimensions", key}:
        return None
    library = _LIBRARY_SEEDS.get((keys["like"], key))
    if library is None or not keys[key].isdecimal() or int(keys[key]) >= 2**64:
        return None
    return _unseeded(keys["like"], keys["dimensions"]).seeded(library, int(keys[key]))


@functools.lru_cache(maxsize=16)
def _named_law(law: str, dtype: str) -> Table:
    return Table(distribution=law, type="float" if dtype == "float32" else "double")


def _count(n: int) -> int:
    count = operator.index(n)
    if count < 0:
        raise Error(f"the number of points is {count}, but it cannot be negative")
    return count


class Sobol:
    """A stream of Sobol points, with the bits of `warptab sobol sample` and of its generated header.

    The keywords are the keys of a manifest's `[sobol.NAME]` table, such as `like="scipy", seed=42` or
    `source="old/sobol.c", expect="old/points.csv"`. The default source is the built-in `joe-kuo`. `manifest` and
    `table` take a table from a manifest, and other keywords replace its keys.

    Threads may share an engine, and each call then gets points of its own. A pickle holds the engine's keys, files and
    position.
    """

    __module__ = "warptab"

    def __init__(
        self, dimensions: int | None = None, *, manifest: Path | None = None, table: str | None = None, **keys: Any
    ) -> None:
        if isinstance(keys.get("scramble"), bool):
            raise TypeError(
                'scramble is "none", "shift", "lms" or "owen"; with like="scipy" or "pytorch", '
                "give a seed for that library's scramble, or none for its plain points"
            )
        if any(key in keys and keys[key] is None for key in ("seed", "rng")):
            raise TypeError("warptab draws no seed of its own; give a number, or leave it out for unscrambled points")
        # SciPy calls it d.
        recipe = recipe_of(manifest, table, {"dimensions": keys.pop("d", dimensions), **keys})
        if manifest is None and "like" not in recipe.keys:
            recipe.keys.setdefault("source", ["joe-kuo"])
        self._load(recipe, 0)
        log_notes(self.notes)

    def _load(self, recipe: Recipe, position: int) -> None:
        seeded = _from_seed_alone(recipe)
        self._native, self._recipe = load(recipe, _native.load_points) if seeded is None else (seeded, recipe)
        self._position = position
        self._lock = threading.Lock()
        # A graph that has captured a fill needs the law's kernel for as long as the engine lives.
        self._laws: dict[tuple[str, str], Table] = {}

    @property
    def dimensions(self) -> int:
        return self._native.dimensions

    @property
    def position(self) -> int:
        """The position of the next point, counted from 0."""
        return self._position

    @property
    def dtype(self) -> np.dtype[Any]:
        """The default type of the points, which the keys `output` and `like` choose."""
        return np.dtype(self._native.dtype)

    @property
    def notes(self) -> list[str]:
        """What was inferred from the source. The logger "warptab" gets these too, at the level INFO."""
        return self._native.notes

    def random(
        self,
        n: int | None = None,
        *,
        distribution: str | Table | None = None,
        dtype: Any = None,
        library: str | None = None,
        device: Any = None,
        out: Array | None = None,
    ) -> Array:
        """The next `n` points, one in each row. The default is one point.

        `distribution` is "normal", a law such as "gamma(2.5, 1)", or a Table with the key `distribution`. `dtype` is
        float32 or float64, or uint32 or uint64 for the words. `library` is "numpy", "torch", "cupy" or "jax", and
        `device` is "cpu", "cuda", "cuda:1" or one of the library's own; the defaults are NumPy, and the library's
        default device. `out` is an array to fill, which then settles all of these but the distribution.
        """
        if out is not None:
            if dtype is not None or library is not None or device is not None:
                raise TypeError("out has its own dtype, library and device; leave those out")
            return self._fill_given(out, n, distribution)
        arrays = library_named(library or "numpy")
        place = arrays.find_device(device)
        name = self._default_dtype(distribution) if dtype is None else dtype_name(dtype)
        law = self._law(distribution, name)
        shape = (1 if n is None else _count(n), self._native.dimensions)
        with self._lock:
            self._require_points(shape[0])
            points = arrays.empty(shape, name, place)
            self._native.fill(
                arrays.export(points), self._position, distribution == "normal", law, arrays.stream(place)
            )
            self._position += shape[0]
        return arrays.finished(points, shape)

    def random_base2(self, m: int, **options: Any) -> Array:
        """The next 2^m points. The options are those of `random`."""
        return self.random(2 ** _count(m), **options)

    def _fill_given(self, out: Array, n: int | None, distribution: str | Table | None) -> Array:
        arrays = library_of(out)
        if arrays is None:
            raise TypeError(f"out must be an array of NumPy, PyTorch or CuPy, not {type(out).__name__}")
        shape = tuple(out.shape)
        if len(shape) != 2 or (n is not None and n != shape[0]):
            raise Error(f"out has the shape {shape}, but it needs ({'n' if n is None else n}, {self.dimensions})")
        name = dtype_name(out.dtype)
        place = arrays.device_of(out)
        how = (distribution == "normal", self._law(distribution, name), arrays.stream(place))
        with self._lock:
            self._require_points(shape[0])
            if not self._native.fill(arrays.export_result(out), self._position, *how):
                points = arrays.empty(shape, name, place)
                self._native.fill(arrays.export(points), self._position, *how)
                out[...] = points
            self._position += shape[0]
        return out

    def _default_dtype(self, distribution: str | Table | None) -> str:
        if isinstance(distribution, Table):
            return distribution.dtype.name
        own = self._native.dtype
        return own if distribution is None or own == "float32" else "float64"

    def _law(self, distribution: str | Table | None, dtype: str) -> _native.Table | None:
        if distribution is None or distribution == "normal":
            return None
        if isinstance(distribution, Table):
            return distribution._native
        if not isinstance(distribution, str):
            raise TypeError(f"distribution is a law's text or a warptab.Table, not {type(distribution).__name__}")
        if (distribution, dtype) not in self._laws:
            self._laws[distribution, dtype] = _named_law(distribution, dtype)
        return self._laws[distribution, dtype]._native

    def _require_points(self, count: int) -> None:
        last = self._native.last_position
        if self._position + count > last + 1:
            raise Error(f"{count} points from position {self._position} go past the table's last position, {last}")

    def reset(self) -> Sobol:
        """Goes back to the first point, and returns the engine."""
        with self._lock:
            self._position = 0
        return self

    def fast_forward(self, n: int) -> Sobol:
        """Skips `n` points at no cost, and returns the engine."""
        with self._lock:
            self._require_points(_count(n))
            self._position += _count(n)
        return self

    def cuda_source(self, name: str) -> str:
        """Text to put before a kernel's source. It defines the template `name` as a generated header does, so the
        kernel calls `name<>::uniform<float>(position, dimension)`. Compile it with `warptab.nvrtc_options()`."""
        return _kernel_text.kernel_text(_native.points_header(self._recipe, name), name)

    def numba_function(self) -> Any:
        """A device function for Numba's CUDA kernels. From a position and a dimension, both counted from 0, it gives
        that coordinate as `random` does by default."""
        text = self.cuda_source("points")
        return _kernel_text.numba_function(text, "points<>::value(x0, x1)", ["uint64", "uint64"], self._native.dtype)

    def __getstate__(self) -> dict[str, Any]:
        return {"recipe": self._recipe._asdict(), "position": self._position}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._load(Recipe(**state["recipe"]), state["position"])

    def __repr__(self) -> str:
        return f"<warptab.Sobol of {self.dimensions} dimensions at position {self._position}>"
