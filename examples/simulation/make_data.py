"""Makes up the data of both programs, as CSV files for warptab and as arrays for the plain code."""

import math
from pathlib import Path

NUCLIDES = 32
DENSITIES = [1e-6 * 10 ** (i / 8) for i in range(49)]  # kg/m^3
TEMPERATURES = [1e3 * 10 ** (i / 32) for i in range(97)]  # K


def write(name: str, text: str) -> None:
    """An unchanged file keeps its time, so that nothing is built again."""
    if not Path(name).exists() or Path(name).read_text() != text:
        Path(name).write_text(text)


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


def write_cross_sections() -> None:
    starts = [0]
    all_lines: list[str] = []
    for nuclide in range(NUCLIDES):
        lines = [",".join(f"{number:.6e}" for number in row) for row in rows_of(nuclide)]
        write(f"nuclide{nuclide}.csv", "\n".join(["energy,elastic,absorption", *lines, ""]))
        all_lines += lines
        starts.append(len(all_lines))
    write("first_rows.inc", ",".join(map(str, starts)))
    write("rows.inc", ",\n".join("{" + line.replace(",", "F,") + "F}" for line in all_lines))


def gas_energy(density: float, temperature: float) -> float:
    """In J/kg. Saha's equation gives the share of the atoms that are ionised."""
    saha = 4e-6 * math.pow(temperature, 1.5) * math.exp(-157800 / temperature) / density
    ionised = 2 * saha / (saha + math.sqrt(saha * saha + 4 * saha))
    return 12400 * (1 + ionised) * temperature + 1.3e9 * ionised


def write_equation_of_state() -> None:
    points = [(rho, kelvin, gas_energy(rho, kelvin)) for rho in DENSITIES for kelvin in TEMPERATURES]
    write("energy.csv", "rho,T,e\n" + "".join(",".join(map(repr, point)) + "\n" for point in points))
    write("log_energies.inc", ",\n".join(f"{math.log2(point[2]):.8e}F" for point in points))


write_cross_sections()
write_equation_of_state()
