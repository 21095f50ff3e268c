#!/usr/bin/env python3
"""Writes the manifests under bevy_0_20 from those under crates. With --check, only compares them."""

import re
import sys
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent


def mirror(name: str) -> str:
    """The manifest that builds a crate's own files against the other workspace's Bevy."""
    text = (ROOT / "crates" / name / "Cargo.toml").read_text()
    text = text.replace(f'name = "{name}"', f'name = "{name}_0_20"', 1)
    text = re.sub(r'(?m)^(description = ".*)"$', r'\1 (for Bevy 0.20)"', text)
    text = text.replace("rust-version.workspace = true\n", "")
    files = f"../../crates/{name}"
    targets = f'[lib]\nname = "{name}"\npath = "{files}/src/lib.rs"\n\n'
    if name == "bevy_throng":
        targets += f'[[test]]\nname = "plugin"\npath = "{files}/tests/plugin/main.rs"\n\n'
    text = text.replace("[features]\n", targets + "[features]\n", 1)
    return f"# Written by scripts/mirror_manifests.py from crates/{name}/Cargo.toml.\n{text}"


def main() -> None:
    for name in ("throng", "bevy_throng"):
        path = ROOT / "bevy_0_20" / name / "Cargo.toml"
        if "--check" not in sys.argv:
            path.write_text(mirror(name))
        elif path.read_text() != mirror(name):
            sys.exit(f"{path} is out of date: run scripts/mirror_manifests.py")


if __name__ == "__main__":
    main()
