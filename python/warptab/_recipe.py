"""Keyword arguments as a manifest's keys. The generator checks them, and reads an array as it reads a .npy file."""

from __future__ import annotations

import io
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from warptab._errors import Error
from warptab._libraries import as_numpy

Loaded = TypeVar("Loaded")
Path = str | os.PathLike[str]

# The keys that name files. An array may stand for each of those. An old program's output is always text.
PRINTED_KEYS = ("expect", "expect_far")
FILE_KEYS = ("source", "axis_files", *PRINTED_KEYS)

logger = logging.getLogger("warptab")


class Recipe(NamedTuple):
    """All that determines a table. A pickle holds this, so it does not depend on how a release lays out its data."""

    manifest: str | None
    table: str | None
    keys: dict[str, list[str]]
    files: dict[str, bytes]


def recipe_of(manifest: Path | None, table: str | None, keys: Mapping[str, Any]) -> Recipe:
    """A key whose value is None counts as not given."""
    if table is not None and manifest is None:
        raise Error("table= chooses among the tables of a manifest; give that as manifest=")
    recipe = Recipe(None if manifest is None else os.fspath(manifest), table, {}, {})
    for key, value in keys.items():
        if value is None:
            continue
        if key in FILE_KEYS:
            add_files(recipe, key, key, list(value) if isinstance(value, (list, tuple)) else [value])
        else:
            recipe.keys[key] = list(_texts(key, value))
    return recipe


def add_files(recipe: Recipe, key: str, name: str, items: list[Any]) -> None:
    """Gives the key a path or an array for each item. Messages call the arrays by `name`."""
    recipe.keys[key] = []
    for number, item in enumerate(items, 1):
        if isinstance(item, (str, os.PathLike)):
            path = os.fspath(item)
        else:
            path = f"{name}{number if len(items) > 1 else ''}.{'csv' if key in PRINTED_KEYS else 'npy'}"
            recipe.files[path] = _saved(name, item, as_text=key in PRINTED_KEYS)
        recipe.keys[key].append(path)


def load(recipe: Recipe, loader: Callable[[Recipe], tuple[Loaded, dict[str, bytes]]]) -> tuple[Loaded, Recipe]:
    """The table, and a recipe that holds every file that was read for it."""
    loaded, files = loader(recipe)
    # Another program reads a container or runs a source, and does so from the file itself.
    for path, earlier in recipe.files.items():
        if files.get(path, earlier) != earlier:
            raise Error(f"'{path}' has changed since this table was first made")
    return loaded, recipe._replace(files=files)


def log_notes(notes: list[str]) -> None:
    for note in notes:
        logger.info("%s", note)


def _saved(name: str, array: Any, as_text: bool) -> bytes:
    numbers = as_numpy(array)
    if numbers.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold integers or floats, not {numbers.dtype}")
    file = io.BytesIO()
    if as_text:
        digits = "%d" if numbers.dtype.kind != "f" else "%.9g" if numbers.itemsize <= 4 else "%.17g"
        np.savetxt(file, numbers, digits, delimiter=",")
    else:
        np.save(file, numbers)
    return file.getvalue()


def _texts(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        yield from (f"{name} = {text}" for name, item in value.items() for text in _texts(key, item))
    elif isinstance(value, (list, tuple)):
        yield from (text for item in value for text in _texts(key, item))
    elif isinstance(value, (str, os.PathLike)):
        yield os.fspath(value)
    elif isinstance(value, (int, float)):
        yield repr(value).lower()
    else:
        raise TypeError(f"{key} takes numbers, text, True, False or a list of them, not {type(value).__name__}")
