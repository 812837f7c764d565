"""Makes up the energy of a gas that ionises, as a CSV file for warptab and as an array for the plain code."""

import math
from pathlib import Path

DENSITIES = [1e-6 * 10 ** (i / 8) for i in range(49)]  # kg/m^3
TEMPERATURES = [1e3 * 10 ** (i / 32) for i in range(97)]  # K


def energy(density: float, temperature: float) -> float:
    """In J/kg. Saha's equation gives the share of the atoms that are ionised."""
    saha = 4e-6 * math.pow(temperature, 1.5) * math.exp(-157800 / temperature) / density
    ionised = 2 * saha / (saha + math.sqrt(saha * saha + 4 * saha))
    return 12400 * (1 + ionised) * temperature + 1.3e9 * ionised


def write(name: str, text: str) -> None:
    """An unchanged file keeps its time, so that nothing is built again."""
    if not Path(name).exists() or Path(name).read_text() != text:
        Path(name).write_text(text)


points = [(density, temperature, energy(density, temperature)) for density in DENSITIES for temperature in TEMPERATURES]
write("energy.csv", "rho,T,e\n" + "".join(",".join(map(repr, point)) + "\n" for point in points))
write("log_energies.inc", ",\n".join(f"{math.log2(point[2]):.8e}F" for point in points))
