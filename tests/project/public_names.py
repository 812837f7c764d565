"""Fails if docs/api.md lacks a public name of the runtime's headers or of the generated ones.

The headers are read as text, because no one compiler sees both their host and their device parts. A name is public if
it is declared outside the namespace `detail`, or is a public member of a class that a generated table is made of.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "runtime/include/warptab"

# The objects that calls hand to the user, whose classes no header that the user reads has to name.
HANDED_OUT = ["sobol_point", "sobol_stream", "value_and_gradient"]


class Name(NamedTuple):
    namespaces: tuple[str, ...]
    owner: str  # The class or scoped enumeration, if there is one.
    name: str
    bases: tuple[str, ...] = ()


def code_of(text: str) -> str:
    """Leaves the declarations, in every branch of each #if."""
    text = re.sub(r'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/', " ", text, flags=re.DOTALL)
    text = re.sub(r"^[ \t]*#(?:.*\\\n)*.*", "", text, flags=re.MULTILINE)
    return re.sub(r"__attribute__\(\(.*?\)\)+|\[\[.*?\]\]|decltype\(auto\)|\bWARPTAB_CALLS_USER_CODE\b", " ", text)


def statements(code: str) -> Iterator[tuple[str, str]]:
    """Gives the text before each outermost `;` or `{`, and what the braces hold."""
    start = opening = parentheses = braces = 0
    for mark in re.finditer(r"[(){};]", code):
        parentheses += {"(": 1, ")": -1}.get(mark[0], 0)
        if parentheses != 0 or mark[0] == ")":
            continue
        if mark[0] == "{" and braces == 0:
            opening = mark.start()
        braces += {"{": 1, "}": -1}.get(mark[0], 0)
        if braces == 0:
            end = mark.start()
            yield (code[start:end], "") if mark[0] == ";" else (code[start:opening], code[opening + 1 : end])
            start = mark.end()


def without_templates(head: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>", " ", head)) != head:
        head = shorter
    return re.sub(r"\btemplate\b", " ", head).strip()


def declared(code: str, namespaces: tuple[str, ...] = (), owner: str = "", public: bool = True) -> Iterator[Name]:
    for text, body in statements(code):
        for access in re.findall(r"\b(public|protected|private):", text):
            public = access == "public"
        head = without_templates(re.sub(r"\b(public|protected|private):", " ", text))
        is_deduction_guide = "->" in text
        if not public or is_deduction_guide or re.match(r"$|static_assert|friend|using namespace", head):
            continue
        if found := re.match(r"namespace ([\w:]+)", head):
            yield from declared(body, namespaces + tuple(found[1].split("::")))
        elif found := re.match(r"enum(?: class (\w+))?", head):
            for name in re.findall(r"(?:^|,)\s*(\w+)", body):
                yield Name(namespaces, found[1] or owner, name)
            if found[1]:
                yield Name(namespaces, owner, found[1])
        elif found := re.match(r"(?:typedef )?(struct|class) (?:alignas\(.*\) )?([\w:]+)(.*)", head, re.DOTALL):
            if "::" not in found[2]:
                bases = re.findall(r"(\w+)\s*(?:,|$)", found[3])
                yield Name(namespaces, owner, found[2], tuple(bases))
                if not owner:
                    yield from declared(body, namespaces, found[2], found[1] == "struct")
        elif found := re.search(r"operator(?:\(\)|[^(]+)|\w+(?=\s*(?:[(=\[]|$))", head):
            yield Name(namespaces, owner, found[0])


def runtime_names() -> Iterator[Name]:
    """Gives the public names of runtime/include."""
    internal = []
    classes = list(HANDED_OUT)
    for header in sorted(path for path in HEADERS.rglob("*") if path.suffix in (".h", ".hpp", ".cuh")):
        text = header.read_text()
        in_detail = "detail" in header.relative_to(HEADERS).parts
        if not in_detail:
            yield from (Name((), "", macro) for macro in re.findall(r"#define (\w+)\b(?<!_H)", text))
            classes += re.findall(r"^using detail::(\w+);", text, re.MULTILINE)
        for name in declared(code_of(text)):
            # Files in detail/ add the runtime's own helpers to `exact`, where vector types can overload them.
            if "detail" in name.namespaces or (in_detail and name.namespaces[:2] == ("warptab", "exact")):
                internal.append(name)
            elif name.namespaces[:1] == ("warptab",) or not in_detail:
                yield name

    for template in ROOT.glob("templates/*.cuh.j2"):
        (base,) = re.findall(r"(?:struct|using) \{\{ name \}\} [:=] [\w:]+::(\w+)<", template.read_text())
        classes.append(base)
    for wanted in classes:
        found = [name for name in internal if name.name == wanted and not name.owner]
        assert found, f"no header declares {wanted}"
        # A base with a capital letter is a template parameter.
        classes += [base for name in found for base in name.bases if base not in classes and base[0].islower()]
        yield from (Name((), "", name.name) for name in internal if name.owner == wanted and name.name != wanted)


def generated_names() -> Iterator[Name]:
    """Gives what the templates declare beside a table's own type, and within it."""
    for path in [*ROOT.glob("templates/*.cuh.j2"), *ROOT.glob("templates/*.h.j2")]:
        text = path.read_text()
        for suffix in re.findall(r"\{\{ (?:name|library) \}\}(_\w+)", text):
            yield Name((), "", "NAME" + suffix)
        for body in re.findall(r"^struct \{\{ name \}\} :.*?\{\n(.*?)^\};", text, re.MULTILINE | re.DOTALL):
            yield from (Name((), "", member) for member in re.findall(r"(\w+) = ", body))


def is_documented(name: Name, sections: list[str]) -> bool:
    """A member must stand in a section that names its class, and any other name with its inner namespace."""
    qualified = "::".join(name.namespaces[1:] + (name.owner or name.name,))
    words = {qualified, name.name}
    return any(all(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", code) for word in words) for code in sections)


def main() -> int:
    page = (ROOT / "docs/api.md").read_text()
    sections = [" ".join(re.findall(r"```.*?```|`[^`]+`", part, re.DOTALL)) for part in re.split(r"\n#+ ", page)]
    names = sorted({*runtime_names(), *generated_names()})
    assert Name(("warptab", "cpu"), "options", "threads") in names, "the headers were not understood"
    missing = [name for name in names if not is_documented(name, sections)]
    for name in missing:
        print("docs/api.md lacks", "::".join(filter(None, (*name.namespaces, name.owner, name.name))))
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
