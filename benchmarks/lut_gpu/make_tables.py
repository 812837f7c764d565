"""Writes the lookup benchmarks' tables and manifests: make_tables.py FOLDER. textbook.cuh has the same tables."""

from __future__ import annotations

import itertools
import math
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

UNIT = "domain = [0, 1]"
SMALL = f'source = "small0.npy"\n{UNIT}'
FAMILIES = {
    "ten_small": f'source = "small{{}}.npy"\nmembers = [0, 9]\n{UNIT}',
    "ten_large": f'source = "large{{}}.npy"\nmembers = [0, 9]\n{UNIT}',
    "hundred": f'source = "small{{}}.npy"\nmembers = [0, 99]\n{UNIT}',
}
CSV = ["row", "rounded", "uneven1000", "uneven10000", "clustered1000", "clustered10000", "resonant1000"]
# The keys of each table. The planner chooses every storage and layout.
TABLES = {
    "one": SMALL,
    "one_fitted": f"{SMALL}\ntolerance = 1e-5",
    **FAMILIES,
    **{f"{name}_fitted": f"{keys}\ntolerance = 1e-5" for name, keys in FAMILIES.items()},
    **{name: f'source = "{name}.csv"' for name in CSV},
    "plane": 'source = "plane.npy"\ndomain = [0, 1, 0, 1]',
    "colour": 'source = "colour.cube"\ninterpolation = "linear"',
    "words16": 'source = "words16.npy"',
    "words256": 'source = "words256.npy"',
    **{name: f'source = "{name}.npy"' for name in ("codebook", "rounds", "edges")},
    "potential": f'source = "potential.npy"\n{UNIT}',
    "doubles": f'source = "doubles.npy"\n{UNIT}',
    "halves": f'source = "halves.npy"\n{UNIT}',
    "spline": f'{SMALL}\ninterpolation = "notaknot"',
    "three": 'source = "three.npy"\ndomain = [0, 1, 0, 1, 0, 1]',
    "four": 'source = "four.npy"\ndomain = [0, 1, 0, 1, 0, 1, 0, 1]',
    "nearby": f'{SMALL}\naccess = "clustered"',
}


def sampled(table: int, x: float, y: float = 0, z: float = 0, w: float = 0) -> float:
    return 2 + math.sin((2 + 0.03 * table) * x + 1.3 * y + 0.7 * z + 0.4 * w + table)


def points(knots: int, axes: int) -> Iterable[tuple[float, ...]]:
    return itertools.product([i / (knots - 1) for i in range(knots)], repeat=axes)


def npy(code: str, shape: tuple[int, ...], values: list[float] | list[int]) -> bytes:
    kind = {"e": "f2", "f": "f4", "d": "f8", "B": "u1", "I": "u4", "Q": "u8"}[code]
    header = f"{{'descr': '<{kind}', 'fortran_order': False, 'shape': {shape}}}".ljust(117) + "\n"
    return b"\x93NUMPY\1\0" + struct.pack(f"<H118s{len(values)}{code}", 118, header.encode(), *values)


def grid(table: int, knots: int, axes: int = 1, code: str = "f") -> bytes:
    return npy(code, (knots,) * axes, [sampled(table, *point) for point in points(knots, axes)])


def text(rows: Iterable[Iterable[float]], title: str, separator: str = ",") -> bytes:
    return "\n".join([title, *(separator.join(map(repr, row)) for row in rows), ""]).encode()


def curve(knots: int, place: Callable[[float], float]) -> bytes:
    return text(((place(u), sampled(0, place(u))) for (u,) in points(knots, 1)), "x,y")


def crc_word(word: int) -> int:
    for _ in range(8):
        word = word >> 1 ^ (0xEDB88320 if word % 2 else 0)
    return word


def mixed_words(count: int, bits: int) -> list[int]:
    return [(i * 0x9E3779B97F4A7C15 ^ i * i * 0x85EBCA6B) % 2**bits for i in range(1, count + 1)]


def files() -> Iterable[tuple[str, bytes]]:
    for name, keys in TABLES.items():
        yield f"{name}.toml", f'namespace = "timed"\n[lut.{name}]\n{keys}\n'.encode()
    for table in range(100):
        yield f"small{table}.npy", grid(table, 1024)
    for table in range(10):
        yield f"large{table}.npy", grid(table, 4096)
    yield "doubles.npy", grid(0, 1024, code="d")
    yield "halves.npy", grid(0, 1024, code="e")
    yield "plane.npy", grid(0, 256, 2)
    yield "three.npy", grid(0, 20, 3)
    yield "four.npy", grid(0, 10, 4)
    columns = ((x, *(sampled(column, x) for column in range(10))) for (x,) in points(1024, 1))
    yield "row.csv", text(columns, "x,a,b,c,d,e,f,g,h,i,j")
    colours = ([sampled(channel, r, g, b) for channel in range(3)] for b, g, r in points(33, 3))
    yield "colour.cube", text(colours, "LUT_3D_SIZE 33", " ")
    for knots in (1000, 10000):
        yield f"uneven{knots}.csv", curve(knots, lambda u: (u + u * u) / 2)
        yield f"clustered{knots}.csv", curve(knots, lambda u: 0.5 + 0.02 * (u - 0.5) + 0.49 * (2 * u - 1) ** 5)
    yield "resonant1000.csv", curve(1000, lambda u: u + 0.98 * math.sin(10 * math.pi * u) / (10 * math.pi))
    yield "rounded.csv", curve(1024, lambda u: round(u, 6))
    yield "codebook.npy", npy("Q", (256,), mixed_words(256, 64))
    yield "rounds.npy", npy("I", (4, 256), mixed_words(1024, 32))
    yield "edges.npy", npy("B", (256, 16), mixed_words(4096, 8))
    yield "potential.npy", grid(0, 5000)
    for size in (16, 256):
        yield f"words{size}.npy", npy("I", (size,), [crc_word(i) for i in range(size)])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files():
        if not (folder / name).exists() or (folder / name).read_bytes() != content:
            (folder / name).write_bytes(content)
