"""Renders Jinja2 templates for warptab: render.py [OVERRIDE_FOLDER].

Standard input has a line of JSON for each job: {"templates", "context", "identity"}. Escaping a large table would take
longer than all the rest, so a long string stands there as {"$bytes": SIZE}, and its bytes follow the line.

Standard output has the texts one after another, and then a line of JSON: {"sizes", "templates"}, or
{"problem": {"file", "line", "message"}}.
"""

from __future__ import annotations

import gc
import json
import os
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

# Most of a run is spent making Jinja2's own objects, and none of those is garbage.
gc.set_threshold(100_000)

try:
    import jinja2

    # New in 2.11, as is an inline `if` with no `else` under StrictUndefined.
    from jinja2 import ChainableUndefined  # noqa: F401
except ImportError:
    print(f"{sys.executable} has no Jinja2 2.11 or later", file=sys.stderr)
    sys.exit(os.EX_UNAVAILABLE)


def read_jobs() -> Iterator[dict[str, Any]]:
    def with_long_text(entry: dict[str, Any]) -> Any:
        return sys.stdin.buffer.read(entry["$bytes"]).decode(errors="replace") if "$bytes" in entry else entry

    for line in sys.stdin.buffer:
        yield json.loads(line, object_hook=with_long_text)


def make_environment(folders: list[str], read: list[str]) -> jinja2.Environment:
    """The path of each template that it loads is added to `read`."""

    class Loader(jinja2.FileSystemLoader):
        def get_source(self, environment: jinja2.Environment, template: str) -> Any:
            try:
                source = super().get_source(environment, template)
            except UnicodeDecodeError as error:
                path, line = os.path.join(self.searchpath[0], template), error.object[: error.start].count(b"\n") + 1
                raise jinja2.TemplateSyntaxError("save this template as UTF-8", line, template, path) from None
            read.append(source[1])
            return source

    return jinja2.Environment(
        # An override reaches the template that it replaces as "warptab/NAME".
        loader=jinja2.ChoiceLoader(
            [jinja2.PrefixLoader({"warptab": Loader(folders[-1])}), Loader(folders, encoding="utf-8-sig")]
        ),
        undefined=jinja2.StrictUndefined,
        autoescape=jinja2.select_autoescape(["html.j2"]),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,
        auto_reload=False,
    )


def problem(file: str, line: int, message: str) -> dict[str, Any]:
    return {"problem": {"file": file, "line": line, "message": message}}


def render(folders: list[str], output: BinaryIO) -> dict[str, Any]:
    read: list[str] = []
    sizes: list[int] = []
    environment = make_environment(folders, read)
    for job in read_jobs():
        for name in job["templates"]:
            try:
                text = environment.get_template(name).render(job["context"], identity=job["identity"]).encode()
            except jinja2.TemplateSyntaxError as error:
                return problem(error.filename or __file__, error.lineno, str(error.message))
            except Exception as error:  # A template can raise anything.
                import traceback

                frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in read]
                file, line = (frames[-1].filename, frames[-1].lineno or 0) if frames else (__file__, 0)
                return problem(file, line, f"{type(error).__name__}: {error}")
            sizes.append(output.write(text))
    return {"sizes": sizes, "templates": read}


if __name__ == "__main__":
    # Under PYTHONUNBUFFERED, sys.stdout may write only part of what it is given.
    with open(sys.stdout.fileno(), "wb") as texts:
        answer = render([*sys.argv[1:], os.path.dirname(__file__)], texts)
        texts.write(b"\n" + json.dumps(answer).encode())
    # Skips taking the interpreter apart.
    os._exit(0)
