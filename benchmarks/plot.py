"""Draws each case's speed-ups as SVG: plot.py build/bench.csv > docs/performance.svg."""

from __future__ import annotations

import csv
import math
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

LEFT, WIDTH, TOP, ROW = 200, 560, 44, 20
TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200]


def speed_ups(path: Path) -> dict[str, list[float]]:
    cases: dict[str, list[float]] = {}
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            if row["peer_seconds"]:
                cases.setdefault(row["case"], []).append(float(row["peer_seconds"]) / float(row["warptab_seconds"]))
    return dict(sorted(cases.items()))


def place(ratio: float) -> int:
    least = TICKS[0]
    return LEFT + round(WIDTH * math.log(max(ratio, least) / least) / math.log(TICKS[-1] / least))


def picture(cases: dict[str, list[float]]) -> Iterator[str]:
    width, bottom = LEFT + WIDTH + 30, TOP + ROW * len(cases)
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 8}" font-size="12"'
    yield ' font-family="sans-serif"><rect width="100%" height="100%" fill="#fff"/>'
    yield f'<text x="{LEFT}" y="16" font-weight="bold">Speed-up over the peer; a dot for each shape</text>'
    for tick in TICKS:
        yield f'<path d="M{place(tick)} {TOP - 4}V{bottom}" stroke="{"#333" if tick == 1 else "#ddd"}"/>'
        yield f'<text x="{place(tick)}" y="{TOP - 10}" text-anchor="middle">{tick}x</text>'
    for line, (name, ratios) in enumerate(cases.items()):
        y = TOP + ROW * line + ROW // 2
        yield f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{escape(name)}</text>'
        yield f'<path d="M{LEFT} {y}H{place(max(ratios))}" stroke="#eee"/>'
        for ratio in ratios:
            yield f'<circle cx="{place(ratio)}" cy="{y}" r="4" fill="#1f5fbf" fill-opacity="0.55"/>'
    yield "</svg>"


if __name__ == "__main__":
    print("\n".join(picture(speed_ups(Path(sys.argv[1])))))
