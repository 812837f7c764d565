"""Runs a user's Python source for the key `run`: run_source.py MARK SOURCE SETUP FOLDERS SYMBOL...

After MARK it prints two lines for each array: its element type, and its values as nested lists. The lines that follow
name the files that the source has read, other than Python's own and those of installed packages.
"""

import os
import site
import sys
import types
from typing import Any


def as_text(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, (list, tuple, range, bytes, bytearray)):
        return "[" + ",".join(map(as_text, value)) + "]"
    raise TypeError(f"run takes arrays and lists of numbers, and no {type(value).__name__}")


def main(mark: str, source: str, setup: str, folders: str, *symbols: str) -> None:
    opened: set[str] = set()

    def note_file(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str) and arguments[2] & os.O_ACCMODE == os.O_RDONLY:
            opened.add(os.path.abspath(arguments[0]))

    sys.addaudithook(note_file)
    sys.argv = [source]
    sys.path[:1] = [os.path.dirname(source), *filter(None, folders.split(os.pathsep))]
    module = sys.modules["warptab_source"] = types.ModuleType("warptab_source")
    module.__file__ = source
    with open(source, "rb") as file:
        exec(compile(file.read(), source, "exec"), vars(module))
    exec(compile(setup, "setup", "exec"), vars(module))
    arrays = [eval(compile(symbol, "symbol", "eval"), vars(module)) for symbol in symbols]

    lines = [mark]
    for array in arrays:
        lines += [str(getattr(array, "dtype", "")).removeprefix("torch."), as_text(array)]
    opened.update(getattr(each, "__dict__", {}).get("__file__") or "" for each in list(sys.modules.values()))
    installed = (os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages(), "/proc/", "/sys/")
    opened.discard(__file__)
    own = (path for path in opened if not path.startswith(installed) and not path.endswith(".pyc"))
    lines += sorted(filter(os.path.isfile, own))
    print(*lines, sep="\n", file=sys.__stdout__)


if __name__ == "__main__":
    main(*sys.argv[1:])
