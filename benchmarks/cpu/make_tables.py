"""Writes the benchmark's lookup tables into the current folder."""

import itertools
import math
from collections.abc import Iterable
from pathlib import Path


def write(name: str, header: str, rows: Iterable[Iterable[float]]) -> None:
    """Leaves an unchanged file untouched, so that nothing is rebuilt."""
    path = Path(name)
    separator = " " if name.endswith(".cube") else ","
    text = header + "".join(separator.join(map(repr, row)) + "\n" for row in rows)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def even(knots: int) -> list[float]:
    return [i / (knots - 1) for i in range(knots)]


def wave(point: tuple[float, ...], phase: int = 0) -> float:
    return math.sin(phase + sum(rate * x for rate, x in zip((3, 2, 1, 4), point, strict=False)))


for name, axis in (("even", even(1024)), ("uneven", [x * (0.25 + 0.75 * x) for x in even(1024)])):
    write(f"{name}.csv", "x,y\n", ((x, math.sin(7 * x)) for x in axis))
for name, knots, axes in (("surface", 64, 2), ("three", 17, 3), ("four", 9, 4)):
    points = itertools.product(even(knots), repeat=axes)
    write(f"{name}.csv", ",".join("xyzw"[:axes]) + ",value\n", ((*point, wave(point)) for point in points))
colours = itertools.product(even(17), repeat=3)
write("colour.cube", "LUT_3D_SIZE 17\n", ([abs(wave(colour, k)) for k in range(3)] for colour in colours))
write("row.csv", "x,a,b,c,d,e,f,g,h,i,j\n", ((x, *(wave((x,), k) for k in range(10))) for x in even(256)))
write("power_law.csv", "x,y\n", ((x, x**0.3 / (1 + x)) for x in (10 ** (i / 20 - 6) for i in range(121))))
write("large.csv", "y\n", ((round(math.sin(7 * x), 7),) for x in even(1 << 19)))
write("words.csv", "word\n", ((i * 2654435761 % 2**31,) for i in range(256)))
