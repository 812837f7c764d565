"""Renders Jinja2 templates for warptab: render.py [OVERRIDE_FOLDER].

Reads a JSON list of {"templates", "context"} on standard input. Answers on standard output with
{"texts", "templates"}, or with {"problem": {"file", "line", "message"}}.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any


def problem(file: str, line: int, message: str) -> dict[str, Any]:
    return {"problem": {"file": file, "line": line, "message": message}}


def render(jobs: list[dict[str, Any]], folders: list[str]) -> dict[str, Any]:
    try:
        import jinja2
    except ImportError:
        return problem(
            __file__,
            0,
            f"{sys.executable} has no Jinja2\n"
            "note: install python3-jinja2, or set WARPTAB_PYTHON to a Python that has it",
        )

    read: list[str] = []

    class Loader(jinja2.FileSystemLoader):
        def get_source(self, environment: jinja2.Environment, template: str) -> Any:
            source = super().get_source(environment, template)
            read.append(source[1])
            return source

    environment = jinja2.Environment(
        # An override reaches the template that it replaces as "warptab/NAME".
        loader=jinja2.ChoiceLoader(
            [jinja2.PrefixLoader({"warptab": Loader(folders[-1])}), Loader(folders, encoding="utf-8-sig")]
        ),
        undefined=jinja2.StrictUndefined,
        autoescape=jinja2.select_autoescape(["html.j2"]),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    try:
        texts = [environment.get_template(name).render(job["context"]) for job in jobs for name in job["templates"]]
    except jinja2.TemplateSyntaxError as error:
        return problem(error.filename or __file__, error.lineno, str(error.message))
    except Exception as error:  # A template can raise anything.
        import traceback

        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in read]
        file, line = (frames[-1].filename, frames[-1].lineno or 0) if frames else (__file__, 0)
        return problem(file, line, f"{type(error).__name__}: {error}")
    return {"texts": texts, "templates": read}


if __name__ == "__main__":
    answer = render(json.load(sys.stdin.buffer), [*sys.argv[1:], str(Path(__file__).parent)])
    sys.stdout.write(json.dumps(answer))
