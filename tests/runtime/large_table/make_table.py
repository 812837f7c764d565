"""Writes large.toml and its table of 8 MiB into a folder: entry i is 3 i + 1."""

import array
import sys
from pathlib import Path

ENTRIES = 1 << 21

folder = Path(sys.argv[1])
header = f"{{'descr': '<u4', 'fortran_order': False, 'shape': ({ENTRIES},)}}".ljust(117) + "\n"
start = b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode()
files = {
    "large.npy": start + array.array("I", range(1, 3 * ENTRIES, 3)).tobytes(),
    "large.toml": b'[lut.words]\nsource = "large.npy"\n',
}
for name, content in files.items():
    # A file that is written again would be compiled again.
    if not (folder / name).exists() or (folder / name).read_bytes() != content:
        (folder / name).write_bytes(content)
