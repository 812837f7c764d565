"""Makes up the cross sections of 32 nuclides, as CSV files for warptab and as arrays for the plain code."""

import math
from pathlib import Path

NUCLIDES = 32


def rows_of(nuclide: int) -> list[tuple[float, float, float]]:
    """Energy in eV, then elastic scattering and absorption in barns, with a few Lorentzian resonances."""
    peaks = [(3 + 0.37 * nuclide) * 2.9**k for k in range(3 + nuclide % 5)]
    smooth = {0.01 * 1e7 ** (i / (150 + nuclide)) for i in range(151 + nuclide)}
    resonant = {peak * (1 + 0.01 * math.sinh(i / 6)) for peak in peaks for i in range(-18, 19)}
    rows = []
    for energy in sorted({float(f"{energy:.4g}") for energy in smooth | resonant}):
        resonance = sum(1 / (1 + ((energy / peak - 1) / 0.02) ** 2) for peak in peaks)
        rows.append((energy, 4 + nuclide / 8 + 30 * resonance, 2 / math.sqrt(energy) + 200 * resonance))
    return rows


def write(name: str, text: str) -> None:
    """An unchanged file keeps its time, so that nothing is built again."""
    if not Path(name).exists() or Path(name).read_text() != text:
        Path(name).write_text(text)


starts = [0]
all_lines: list[str] = []
for nuclide in range(NUCLIDES):
    lines = [",".join(f"{number:.6e}" for number in row) for row in rows_of(nuclide)]
    write(f"nuclide{nuclide}.csv", "\n".join(["energy,elastic,absorption", *lines, ""]))
    all_lines += lines
    starts.append(len(all_lines))
write("first_rows.inc", ",".join(map(str, starts)))
write("rows.inc", ",\n".join("{" + line.replace(",", "F,") + "F}" for line in all_lines))
