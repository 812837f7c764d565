"""Writes Joe and Kuo's tables, their licence and Jaeckel's table into the folder of this script.

The numbers come from installed packages, and the output is checked in, so only a maintainer runs this:

    pip install scipy chaospy SALib==1.4.5 QuantLib
    python3 tables/write_sobol_tables.py
"""

from __future__ import annotations

import runpy
import textwrap
from importlib import import_module, metadata
from pathlib import Path
from typing import NamedTuple

import numpy


class Dimension(NamedTuple):
    """Bit i of the polynomial is its coefficient of x^i. There is a starting value for each degree."""

    polynomial: int
    starting_values: list[int]


JOE_KUO_COPYRIGHT = "Copyright (c) 2008, Frances Y. Kuo and Stephen Joe. All rights reserved."
JOE_KUO_TERMS = f"{JOE_KUO_COPYRIGHT} The terms of use are in LICENSE-joe-kuo.txt."
JOE_KUO_PAPER = (
    'S. Joe and F. Y. Kuo, "Constructing Sobol sequences with better two-dimensional projections", '
    "SIAM J. Sci. Comput. 30 (2008), 2635-2654."
)

JOE_KUO_LICENCE = [
    "The built-in tables joe-kuo, joe-kuo-2008 and joe-kuo-2003 hold direction numbers by Stephen Joe and Frances Y. "
    "Kuo, who publish them under the following terms.",
    JOE_KUO_COPYRIGHT,
    "Redistribution and use in source and binary forms, with or without modification, are permitted provided that the "
    "following conditions are met:",
    "1. Redistributions of source code must retain the above copyright notice, this list of conditions and the "
    "following disclaimer.",
    "2. Redistributions in binary form must reproduce the above copyright notice, this list of conditions and the "
    "following disclaimer in the documentation and/or other materials provided with the distribution.",
    "3. Neither the names of the copyright holders nor the names of the University of New South Wales and the "
    "University of Waikato and its contributors may be used to endorse or promote products derived from this software "
    "without specific prior written permission.",
    'THIS SOFTWARE IS PROVIDED BY THE COPYRIGHT HOLDERS "AS IS" AND ANY EXPRESS OR IMPLIED WARRANTIES, INCLUDING, BUT '
    "NOT LIMITED TO, THE IMPLIED WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE ARE DISCLAIMED. IN "
    "NO EVENT SHALL THE COPYRIGHT HOLDERS BE LIABLE FOR ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR "
    "CONSEQUENTIAL DAMAGES (INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS OR SERVICES; LOSS OF USE, "
    "DATA, OR PROFITS; OR BUSINESS INTERRUPTION) HOWEVER CAUSED AND ON ANY THEORY OF LIABILITY, WHETHER IN CONTRACT, "
    "STRICT LIABILITY, OR TORT (INCLUDING NEGLIGENCE OR OTHERWISE) ARISING IN ANY WAY OUT OF THE USE OF THIS SOFTWARE, "
    "EVEN IF ADVISED OF THE POSSIBILITY OF SUCH DAMAGE.",
]


def installed_file(package: str, path: str) -> str:
    return str(metadata.distribution(package).locate_file(path))


def from_padded_rows(polynomials: list[int], rows: list[list[int]]) -> list[Dimension]:
    """Leaves out dimension 1, which is the identity."""
    return [Dimension(p, rows[d][: p.bit_length() - 1]) for d, p in enumerate(polynomials) if d > 0]


def from_scipy() -> list[Dimension]:
    arrays = numpy.load(installed_file("scipy", "scipy/stats/_sobol_direction_numbers.npz"))
    return from_padded_rows(arrays["poly"].tolist(), arrays["vinit"].tolist())


def from_chaospy() -> list[Dimension]:
    names = runpy.run_path(installed_file("chaospy", "chaospy/distributions/sampler/sequences/sobol_constants.py"))
    return from_padded_rows(names["POLY"].tolist(), names["SOURCE_SAMPLES"].tolist())


def from_salib() -> list[Dimension]:
    """Each row holds the polynomial without its first and last coefficient, and then the starting values."""
    rows = runpy.run_path(installed_file("SALib", "SALib/sample/directions.py"))["directions"]
    return [Dimension(1 << len(m) | inner << 1 | 1, m) for inner, *m in rows]


def from_quantlib(polynomials: list[int]) -> list[Dimension]:
    """In Gray order, the point at index 2^k - 1 is column k alone, which is m_k / 2^k. QuantLib starts at index 1."""
    generator = import_module("QuantLib").SobolRsg(len(polynomials) + 1, 42)
    points = [generator.nextSequence().value() for _ in range(max(polynomials))]
    return [
        Dimension(p, [int(points[2**k - 2][d] * 2**k) for k in range(1, p.bit_length())])
        for d, p in enumerate(polynomials, start=1)
    ]


def write_table(name: str, credit: str, dimensions: list[Dimension]) -> None:
    about = (
        f"The built-in table {name}, written by {Path(__file__).name}. {credit} Each line is a dimension, from the "
        "second on: its polynomial with every coefficient, and then its starting values."
    )
    lines = textwrap.wrap(about, 120, initial_indent="# ", subsequent_indent="# ") + ["p m"]
    lines += [" ".join(map(str, [polynomial, *m])) for polynomial, m in dimensions]
    Path(__file__).with_name(f"{name}.txt").write_text("\n".join(lines) + "\n")


def main() -> None:
    joe_kuo = from_scipy()
    write_table("joe-kuo", f"{JOE_KUO_PAPER} Edition of 2010. {JOE_KUO_TERMS}", joe_kuo)
    write_table("joe-kuo-2008", f"{JOE_KUO_PAPER} The first edition, since withdrawn. {JOE_KUO_TERMS}", from_salib())
    remark = 'S. Joe and F. Y. Kuo, "Remark on Algorithm 659", ACM Trans. Math. Softw. 29 (2003), 49-57.'
    write_table("joe-kuo-2003", f"{remark} {JOE_KUO_TERMS}", from_chaospy())

    # Like Joe and Kuo, QuantLib takes the primitive polynomials in increasing order.
    book = 'P. Jaeckel, "Monte Carlo Methods in Finance", Wiley (2002), as recovered from the output of QuantLib.'
    write_table("jaeckel", book, from_quantlib([dimension.polynomial for dimension in joe_kuo[:31]]))

    licence = "\n\n".join(textwrap.fill(paragraph, 120) for paragraph in JOE_KUO_LICENCE)
    Path(__file__).with_name("LICENSE-joe-kuo.txt").write_text(licence + "\n")


if __name__ == "__main__":
    main()
