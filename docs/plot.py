"""Redraws performance.svg from the tables of performance.md. With --check, it only fails if the picture is stale."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

PAGE = Path(__file__).with_name("performance.md")
PICTURE = PAGE.with_suffix(".svg")
LEFT, WIDTH, TOP, ROW = 220, 540, 56, 28
TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]
GAIN, LOSS = "#1f5fbf", "#c2410c"


def speed_ups(page: str) -> dict[str, list[float]]:
    """Gives the last cell of each table row, under the heading of its section."""
    sections = {}
    for section in page.split("\n## ")[1:]:
        if cells := re.findall(r"\| ([\d.]+) \|$", section, re.MULTILINE):
            sections[section.splitlines()[0]] = [float(cell) for cell in cells]
    return sections


def place(ratio: float) -> int:
    return LEFT + round(WIDTH * math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0]))


def picture(sections: dict[str, list[float]]) -> Iterator[str]:
    bottom = TOP + ROW * len(sections)
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 30}" height="{bottom + 28}" font-size="13"'
    yield ' font-family="sans-serif"><rect width="100%" height="100%" fill="#fff"/>'
    yield '<text x="12" y="22" font-weight="bold">Speed-up over libraries and plain code; a dot is one case</text>'
    for tick in TICKS:
        yield f'<path d="M{place(tick)} {TOP - 4}V{bottom}" stroke="{"#333" if tick == 1 else "#e2e2e2"}"/>'
        yield f'<text x="{place(tick)}" y="{TOP - 10}" text-anchor="middle" fill="#555">{tick}x</text>'
    yield f'<text x="{place(1) - 8}" y="{bottom + 16}" text-anchor="end" fill="{LOSS}">warptab is slower</text>'
    yield f'<text x="{place(1) + 8}" y="{bottom + 16}" fill="{GAIN}">warptab is faster</text>'
    for line, (heading, ratios) in enumerate(sections.items()):
        y = TOP + ROW * line + ROW // 2
        yield f'<text x="{LEFT - 12}" y="{y + 4}" text-anchor="end">{escape(heading)}</text>'
        yield f'<path d="M{LEFT} {y}H{LEFT + WIDTH}" stroke="#f0f0f0"/>'
        for ratio in ratios:
            yield f'<circle cx="{place(ratio)}" cy="{y}" r="5" fill="{GAIN if ratio >= 1 else LOSS}" opacity="0.55"/>'
    yield "</svg>\n"


if __name__ == "__main__":
    drawn = "\n".join(picture(speed_ups(PAGE.read_text())))
    if sys.argv[1:] != ["--check"]:
        PICTURE.write_text(drawn)
    elif PICTURE.read_text() != drawn:
        sys.exit("docs/performance.svg is stale: run python3 docs/plot.py")
