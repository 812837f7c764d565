"""Hands warptab the arrays or sheets of a file that a Python library reads: containers.py FILE.

Standard input is JSON: {"names", "most_bytes"}. Without names, everything is wanted.

Standard output has a line of JSON for each array or sheet, and after it as many bytes as its "bytes" says. An array's
bytes are a .npy file, or it has a "problem" instead. A sheet's bytes are text.
A file that cannot be read gives {"error"}.
"""

from __future__ import annotations

import contextlib
import importlib
import io
import json
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any

Facts = dict[str, Any]
Arrays = Iterator[tuple[str, Any, Facts]]

CELL_SEPARATOR = "\x1f"
NETCDF_DEFAULT_FILL = 9.969209968386869e36
NETCDF_BOUNDS = {"valid_min": ["least"], "valid_max": ["most"], "valid_range": ["least", "most"]}


def require(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        package = module.split(".")[0]
        print(
            f"{sys.executable} lacks the package {package} (python3-{package}), which reads this file", file=sys.stderr
        )
        sys.exit(os.EX_UNAVAILABLE)


def send(facts: Facts, data: bytes | memoryview = b"") -> None:
    sys.stdout.buffer.write(json.dumps({**facts, "bytes": len(data)}).encode() + b"\n")
    sys.stdout.buffer.write(data)


def packing(array: Any, attributes: Any) -> Facts:
    """The attributes by which NetCDF's conventions scale values and mark missing ones."""
    numpy = require("numpy")

    def numbers(key: str) -> list[float]:
        values = numpy.ravel(attributes.get(key, []))
        return [float(value) for value in values if values.dtype.kind in "iuf" and numpy.isfinite(value)]

    facts: Facts = {key: numbers(key)[0] for key in ("scale_factor", "add_offset") if numbers(key)}
    facts["missing"] = [*numbers("_FillValue"), *numbers("missing_value"), NETCDF_DEFAULT_FILL]
    is_packed = "scale_factor" in facts or "add_offset" in facts
    for key, bounds in NETCDF_BOUNDS.items():
        # A packed array's bounds count only in its own type. Some files give them for the unpacked values.
        if not is_packed or numpy.ravel(attributes.get(key, [])).dtype.kind == array.dtype.kind:
            facts.update(zip(bounds, numbers(key)))
    if attributes.get("_Unsigned") in ("true", b"true") and array.dtype.kind == "i":
        facts["problem"] = "stores unsigned values in a signed type; save it unpacked"
    return facts


def hdf5_arrays(group: Any, prefix: str = "", parents: tuple[Any, ...] = ()) -> Arrays:
    h5py = require("h5py")
    for key, item in group.items():
        if isinstance(item, h5py.Group) and "OCTAVE_NEW_FORMAT" in item.attrs:
            # Octave's save -hdf5 makes a group of each variable. A range is only its base, limit and increment there.
            if isinstance(item.get("value"), h5py.Dataset) and item["type"][()].endswith(b"matrix"):
                yield prefix + key, item["value"][()].T, {"matlab": True}
        elif isinstance(item, h5py.Group) and item not in parents and key != "#refs#":
            yield from hdf5_arrays(item, f"{prefix}{key}/", (*parents, group))
        if not isinstance(item, h5py.Dataset) or "not a netCDF variable" in str(item.attrs.get("NAME")):
            continue
        if "MATLAB_class" not in item.attrs:
            dimensions = (
                [os.path.basename(axis[0].name) if len(axis) else axis.label for axis in item.dims]
                if item.shape
                else []
            )
            yield prefix + key, item, {"dimensions": dimensions, **packing(item, item.attrs)}
        elif item.attrs["MATLAB_class"] != b"char" and "MATLAB_empty" not in item.attrs:
            yield prefix.replace("/", ".") + key, item[()].T, {"matlab": True}


def netcdf3_arrays(path: str) -> Arrays:
    for name, variable in require("scipy.io").netcdf_file(path, mmap=False).variables.items():
        yield name, variable.data, {"dimensions": variable.dimensions, **packing(variable.data, variable._attributes)}


def matlab_arrays(name: str, value: Any, stored: Any) -> Arrays:
    """`value` has MATLAB's own type. `stored` has the file's, and only that shows whether it is complex."""
    if not hasattr(value, "flat"):
        return
    if value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from matlab_arrays(f"{name}.{field}", value.flat[0][field], stored.flat[0][field])
    else:
        yield name, stored if stored.dtype.kind == "c" else value, {"matlab": True}


def arrays_of(path: str) -> Arrays:
    with open(path, "rb") as file:
        start = file.read(16)
    if start.startswith(b"PK"):
        archive = require("numpy").load(path)
        for name in archive.files:
            # NumPy refuses pickled objects, which only running code could restore.
            with contextlib.suppress(ValueError):
                yield name, archive[name], {}
    elif start.startswith(b"CDF"):
        yield from netcdf3_arrays(path)
    elif path.lower().endswith(".mat") and not start.startswith((b"MATLAB 7.3", b"\x89HDF")):
        load = require("scipy.io").loadmat
        stored = load(path)
        for name, value in load(path, mat_dtype=True).items():
            if not name.startswith("__"):
                yield from matlab_arrays(name, value, stored[name])
    else:
        yield from hdf5_arrays(require("h5py").File(path, "r"))


def with_fields(arrays: Arrays) -> Arrays:
    """Each field of an array of records is an array of its own."""
    for name, array, facts in arrays:
        if array.dtype.names and not facts.get("matlab"):
            yield from ((f"{name}.{field}", array[field], facts) for field in array.dtype.names)
        else:
            yield name, array, facts


def send_arrays(path: str, names: list[str], room: int) -> None:
    numpy = require("numpy")
    wanted = {name.removeprefix("/") for name in names}
    for name, array, facts in with_fields(arrays_of(path)):
        if array.dtype.kind not in "biufc" or not array.shape or (array.size < 2 and name not in wanted):
            continue
        facts = {**facts, "name": name, "shape": array.shape}
        size = array.size * array.dtype.itemsize
        if wanted and name not in wanted:
            send({**facts, "problem": "was not asked for"})
        elif size > room:
            send({**facts, "problem": "exceeds the limit on the size of a file"})
        else:
            room -= size
            data = io.BytesIO()
            numpy.save(data, numpy.asarray(array).view(array.dtype.str))
            send(facts, data.getbuffer())


def cell_text(cell: Any, formula: Any) -> str:
    if cell.value is None:
        # Only a spreadsheet program computes formulas. One that gives an empty text has another type.
        return "#UNCALCULATED" if formula.data_type == "f" and cell.data_type == "n" else ""
    if cell.data_type == "n":
        return repr(cell.value)
    return '"' + " ".join(str(cell.value).split()).replace('"', '""') + '"'


def send_sheets(path: str) -> None:
    with open(path, "rb") as file:
        data = file.read()
    load = require("openpyxl").load_workbook
    values, formulas = (load(io.BytesIO(data), read_only=True, data_only=only).worksheets for only in (True, False))
    for sheet, written in zip(values, formulas):
        # Some programs write a wrong size.
        sheet.reset_dimensions()
        written.reset_dimensions()
        rows = [list(map(cell_text, *pair)) for pair in zip(sheet.iter_rows(), written.iter_rows())]
        numbers = sum(not cell.startswith('"') for row in rows for cell in row if cell)
        text = "".join(CELL_SEPARATOR.join(row) + "\n" for row in rows)
        send({"name": sheet.title, "visible": sheet.sheet_state == "visible", "numbers": numbers}, text.encode())


def main() -> None:
    warnings.simplefilter("ignore")
    path = sys.argv[1]
    request = json.load(sys.stdin)
    try:
        if path.lower().endswith((".xlsx", ".xlsm")):
            send_sheets(path)
        else:
            send_arrays(path, request["names"], request["most_bytes"])
    except Exception as error:  # Each library has its own ways to say that a file is damaged.
        send({"error": f"the file cannot be read: {error}"})


if __name__ == "__main__":
    main()
