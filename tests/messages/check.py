#!/usr/bin/env python3
"""Compares whole errors and reports with their expected text.

Each folder of fixtures/ is one case: its input files, and expected.txt. In that file, a line that starts with "$ " is
a shell command, and the lines below it are its standard output, its standard error (each line marked "2> ") and any
exit status but 0. To add a case, write the commands alone and rewrite it.
"""

from __future__ import annotations

import argparse
import difflib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CASES = Path(__file__).resolve().parent / "fixtures"
PROMPT = "$ "


def transcript_of(command: str, folder: Path, programs: Path) -> str:
    environment = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(
        command, shell=True, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=300
    )
    lines = [PROMPT + command, *result.stdout.decode().splitlines()]
    lines += [f"2> {line}" for line in result.stderr.decode().splitlines()]
    if result.returncode != 0:
        lines.append(f"[exit status {result.returncode}]")
    return "".join(f"{line}\n" for line in lines)


def run_case(case: Path, expected: str, programs: Path) -> str:
    commands = [line[len(PROMPT) :] for line in expected.splitlines() if line.startswith(PROMPT)]
    if not commands:
        sys.exit(f"{case}/expected.txt has no command")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "case"
        shutil.copytree(case, folder)
        return "".join(transcript_of(command, folder, programs) for command in commands)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="the cases to run; default: all")
    parser.add_argument("--warptab", type=Path, default=CASES.parents[2] / "build/bin/warptab")
    parser.add_argument("--rewrite", action="store_true", help="take today's text as the expected one")
    arguments = parser.parse_args()
    if not arguments.warptab.exists():
        sys.exit(f"{arguments.warptab} is not built")

    status = 0
    for case in [CASES / name for name in arguments.names] or sorted(CASES.iterdir()):
        file = case / "expected.txt"
        expected = file.read_text(encoding="utf-8")
        found = run_case(case, expected, arguments.warptab.absolute().parent)
        if found == expected:
            continue
        sys.stdout.writelines(difflib.unified_diff(expected.splitlines(True), found.splitlines(True), str(file), "now"))
        if arguments.rewrite:
            file.write_text(found, encoding="utf-8")
        else:
            print(f"If the new text is right, run: tests/messages/check.py --rewrite {case.name}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
