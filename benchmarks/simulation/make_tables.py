"""Writes the timed tables and their manifests. samples.hpp has the same functions, for the textbook's lookups."""

import math
import sys
from collections.abc import Callable
from pathlib import Path

LOG_AXIS = "0.0009765625, 16384"
LOG_SCALES = 'scale = "log", output_scale = "log"'
TABLES = {
    "line": 'source = "line.csv", domain = [0, 1]',
    "cubic": 'source = "cubic.csv", domain = [0, 1], interpolation = "notaknot"',
    "plane": 'source = "plane.csv", domain = [0, 1, 0, 1]',
    "log_line": f'source = "log_line.csv", domain = [{LOG_AXIS}], {LOG_SCALES}',
    "log_line_double": f'source = "log_line.csv", domain = [{LOG_AXIS}], {LOG_SCALES}, type = "double"',
    "log_plane": f'source = "log_plane.csv", domain = [{LOG_AXIS}, {LOG_AXIS}], {LOG_SCALES}',
    "log_plane_double": f'source = "log_plane.csv", domain = [{LOG_AXIS}, {LOG_AXIS}], {LOG_SCALES}, type = "double"',
    "inverse_curve": 'source = "rising.csv", inverse = "x"',
    "inverse_plane": 'source = "energy.csv", domain = [0, 1, 0, 1], inverse = 2, type = "double"',
    "curves": 'source = "member{}.csv", members = [0, 19], domain = [0, 1]',
}


def wave(x: float, y: float = 0, phase: float = 0) -> float:
    return 2 + math.sin(2 * x + 1.3 * y + phase)


def steep(x: float, y: float = 0) -> float:
    return math.exp(12 * x - 5 * y) * wave(x, y)


def rising(x: float, y: float = 0) -> float:
    return (1 + 0.5 * y) * (x + 2 * x**3) + 0.3 * y


def shares(count: int) -> list[float]:
    return [i / (count - 1) for i in range(count)]


def write(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, so that nothing is rebuilt."""
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def write_grid(path: Path, rows: int, columns: int, value: Callable[[float, float], float]) -> None:
    lines = (",".join(repr(value(x, y)) for y in (shares(columns) if columns > 1 else [0.0])) for x in shares(rows))
    write(path, "\n".join(lines) + "\n")


def main(folder: Path) -> None:
    for name, keys in TABLES.items():
        write(folder / f"{name}.toml", f'namespace = "timed"\nlut.{name} = {{ {keys} }}\n')
    write_grid(folder / "line.csv", 1024, 1, wave)
    write_grid(folder / "cubic.csv", 5000, 1, wave)
    write_grid(folder / "plane.csv", 256, 256, wave)
    write_grid(folder / "log_line.csv", 1024, 1, steep)
    write_grid(folder / "log_plane.csv", 100, 100, steep)
    write_grid(folder / "energy.csv", 541, 201, lambda density, temperature: rising(temperature, density))
    knots = [(share + share * share) / 2 for share in shares(1000)]
    write(folder / "rising.csv", "x,y\n" + "".join(f"{x!r},{rising(x)!r}\n" for x in knots))
    for member in range(20):
        write(folder / f"member{member}.csv", "".join(f"{wave(x, 0, member)!r}\n" for x in shares(1024)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
