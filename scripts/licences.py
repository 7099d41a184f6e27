"""Gathers the licences of the crates that are in the program, for package.py."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE_NAME = re.compile(r"((un)?licen[cs]e|copying|copyright|notice)", re.IGNORECASE)
# These ask for no notice beside a compiled program.
NO_NOTICE = {"BSL-1.0", "CC0-1.0"}


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def metadata(target: str) -> Any:
    return json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()


def standard_text(crate: Any) -> list[str]:
    """For a crate that names its licence and comes without the text."""
    choices = set(re.split(r" OR |/", crate["license"] or ""))
    if "Apache-2.0" in choices:
        return [read(ROOT / "LICENSE-APACHE")]
    if "MIT" in choices:
        ours = read(ROOT / "LICENSE-MIT")
        return ["Copyright (c) the authors of the crates above\n\n" + ours[ours.index("Permission") :]]
    if choices & NO_NOTICE:
        return [f"The licence is {crate['license']}, which asks for no notice."]
    raise SystemExit(f"{crate['name']} has no licence text, and none is known for {crate['license']}")


def texts(crate: Any) -> list[str]:
    folder = Path(crate["manifest_path"]).parent
    if crate["name"] == "epaint_default_fonts":
        return [read(ROOT / "LICENSE-APACHE"), *map(read, sorted(folder.glob("fonts/*.txt")))]
    files = [path for path in sorted(folder.rglob("*")) if NOTICE_NAME.match(path.name) and path.is_file()]
    shipped = [path for path in files if path.suffix != ".rs" and "test" not in str(path.relative_to(folder))]
    found = [read(path) for path in shipped] or standard_text(crate)
    if crate["name"] == "meshopt":
        # The C++ library inside has its licence at the end of its header.
        header = read(folder / "vendor/src/meshoptimizer.h")
        found.append(header[header.rindex("/**") :])
    return found


def notices(target: str) -> str:
    """Each text stands once, after the crates that it covers."""
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none", "--target", target)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    covered = {read(ROOT / "LICENSE-APACHE"): ["Rust's standard library, https://github.com/rust-lang/rust"]}
    for crate in metadata(target)["packages"]:
        if crate["source"] and (crate["name"], "v" + crate["version"]) in linked:
            about = [f"{crate['name']} {crate['version']} ({crate['license']})", *crate["authors"], crate["repository"]]
            for text in dict.fromkeys(texts(crate)):
                covered.setdefault(text, []).append(", ".join(filter(None, about)))
    sections = ["\n".join(["=" * 80, *crates, "", text, ""]) for text, crates in covered.items()]
    return "\n".join(["Fogwire contains the following. The source of each is at the address given.\n", *sections])
