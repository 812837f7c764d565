"""Writes the benchmark's lookup tables into the current folder."""

import math
from pathlib import Path


def write(name: str, text: str) -> None:
    """Leaves an unchanged file untouched, so that nothing is rebuilt."""
    path = Path(f"{name}.csv")
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


even = [i / 1023 for i in range(1024)]
for name, axis in (("even", even), ("uneven", [x * (0.25 + 0.75 * x) for x in even])):
    write(name, "x,y\n" + "".join(f"{x!r},{math.sin(7 * x)!r}\n" for x in axis))
side = [i / 63 for i in range(64)]
rows = (f"{x!r},{y!r},{math.sin(3 * x + 2 * y)!r}\n" for x in side for y in side)
write("surface", "x,y,z\n" + "".join(rows))
