"""The `warptab` command of a wheel. It stands outside the package, so that a build does not wait for NumPy's import."""

import os
import signal
import sys


def main() -> None:
    """Becomes the program itself, and has it use this environment's Jinja2 and container readers."""
    program = os.path.join(os.path.dirname(__file__), "warptab", "bin", "warptab")
    os.environ.setdefault("WARPTAB_PYTHON", sys.executable)
    # Python ignores these two signals, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])
