#!/usr/bin/env python3
"""Fails if any source files import each other in a circle.

A path counts as an import of the file that defines its item, whatever re-exports lie between.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ItemPath = tuple[str, ...]

COMMENT_OR_STRING = re.compile(r'//[^\n]*|\'\\?"\'|"(?:\\.|[^"\\])*"', re.DOTALL)
UNIT_TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.DOTALL | re.MULTILINE)
USE = re.compile(r"\buse\s+([^;]+);")
INLINE_PATH = re.compile(r"(?<![\w:$])(?<!\(in )\w+(?:::\w+)+")


def flatten(tree: str) -> Iterator[tuple[str, ItemPath]]:
    """The name and the path of each thing that one `use` brings in."""
    prefixes: list[ItemPath] = [()]
    for text, end in re.findall(r"([^{},]*)([{},]|$)", tree):
        target, _, alias = text.partition(" as ")
        path = prefixes[-1] + tuple(re.findall(r"\w+|\*", target))
        if end == "{":
            prefixes.append(path)
        elif text.strip():
            path = path[:-1] if path[-1] == "self" else path
            yield alias.strip() or path[-1], path
        if end == "}":
            prefixes.pop()


class Crate:
    def __init__(self, src: Path) -> None:
        self.files: dict[ItemPath, Path] = {}
        self.code: dict[ItemPath, str] = {}
        self.uses: dict[ItemPath, list[tuple[str, ItemPath]]] = {}
        for file in sorted(src.rglob("*.rs")):
            parts = file.relative_to(src).with_suffix("").parts
            module = parts[:-1] if parts[-1] == "mod" or parts in [("lib",), ("main",)] else parts
            code = UNIT_TESTS.sub("", COMMENT_OR_STRING.sub("", file.read_text(encoding="utf-8")))
            self.files[module] = file
            self.code[module] = USE.sub("", code)
            self.uses[module] = [use for tree in USE.findall(code) for use in flatten(tree)]

    def resolve(self, module: ItemPath, path: ItemPath) -> ItemPath | None:
        """The module that defines the item at `path`, if it is an item of this crate."""
        for index, name in enumerate(path):
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif module + (name,) in self.files:
                module += (name,)
            elif (target := dict(reversed(self.uses[module])).get(name)) and target[0] != name:
                return self.resolve(module, target + path[index + 1 :])
            else:
                item = rf"\b(struct|enum|trait|type|const|static|fn) {re.escape(name)}\b"
                return module if re.search(item, self.code[module]) else None
        return None

    def imports(self, module: ItemPath) -> set[Path]:
        code = self.code[module]
        paths = [tuple(path.split("::")) for path in INLINE_PATH.findall(code)]
        for name, path in self.uses[module]:
            # A glob imports only those of its names that the file mentions.
            names = set(re.findall(r"\w+", code)) if name == "*" else {path[-1]}
            paths += [path[:-1] + (name,) for name in names]
        found = {self.resolve(module, path) for path in paths} - {module}
        return {self.files[it] for it in found if it is not None}


def circles(graph: dict[Path, set[Path]]) -> Iterator[list[Path]]:
    """Circles that share no import. In each, a file imports the next."""
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            for importer, imported in zip(circle, circle[1:]):
                graph[importer].remove(imported)
            yield circle


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    status = 0
    for src in sorted(root.glob("crates/*/src")):
        crate = Crate(src)
        for circle in circles({file: crate.imports(it) for it, file in crate.files.items()}):
            files = " -> ".join(file.relative_to(src).as_posix() for file in circle)
            print(f"{src.parent.name}: import circle: {files}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
