#!/usr/bin/env python3
"""Builds Fogwire and makes an archive of it for this system, for people without Rust. Prints the archive's path."""

import argparse
import plistlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from licences import ROOT, metadata, notices  # noqa: E402

MANUAL = ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "docs", "assets/gallery"]


def copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, destination)
    else:
        shutil.copy(source, destination)


def add_linux(folder: Path, program: Path) -> None:
    copy(program, folder / "fogwire")
    copy(ROOT / "assets/icon.svg", folder / "fogwire.svg")
    for name in ["fogwire.desktop", "install.sh"]:
        copy(ROOT / "packaging/linux" / name, folder / name)


def add_macos(folder: Path, program: Path, version: str) -> None:
    app = folder / "Fogwire.app"
    copy(program, app / "Contents/MacOS/fogwire")
    copy(ROOT / "packaging/macos/fogwire.icns", app / "Contents/Resources/fogwire.icns")
    # The app is moved out of the folder, and the notices must go with it.
    copy(folder / "THIRD-PARTY.txt", app / "Contents/Resources/THIRD-PARTY.txt")
    info = {
        "CFBundleExecutable": "fogwire",
        "CFBundleIconFile": "fogwire.icns",
        "CFBundleIdentifier": "org.fogwire.editor",
        "CFBundleInfoDictionaryVersion": "6.0",
        "CFBundleName": "Fogwire",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version,
        "CFBundleVersion": version,
        "LSApplicationCategoryType": "public.app-category.graphics-design",
        "LSMinimumSystemVersion": "11.0",
        "NSHighResolutionCapable": True,
    }
    (app / "Contents/Info.plist").write_bytes(plistlib.dumps(info))
    # With no signature over the whole app, not even this anonymous one, macOS calls a download damaged.
    subprocess.run(["codesign", "--force", "--sign", "-", app], check=True)


def build(target: str | None, target_folder: Path, name: str) -> Path:
    choice = ["--target", target] if target else []
    subprocess.run(["cargo", "build", "--release", "--locked", *choice], cwd=ROOT, check=True)
    return target_folder / (target or "") / "release" / name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", help="another of Rust's targets than this system's")
    parser.add_argument("--program", type=Path, help="pack this program instead of building one")
    arguments = parser.parse_args()

    target = arguments.target or subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    system = "windows" if "windows" in target else "macos" if "darwin" in target else "linux"
    about = metadata(target)
    version = next(crate["version"] for crate in about["packages"] if crate["id"] == about["resolve"]["root"])
    target_folder = Path(about["target_directory"])
    program_name = "fogwire.exe" if system == "windows" else "fogwire"
    program = arguments.program or build(arguments.target, target_folder, program_name)

    name = f"fogwire-{version}-{system}-{target.split('-')[0]}"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, name)
        for part in MANUAL:
            copy(ROOT / part, folder / part)
        (folder / "THIRD-PARTY.txt").write_text(notices(target), encoding="utf-8")
        if system == "linux":
            add_linux(folder, program)
        elif system == "macos":
            add_macos(folder, program, version)
        else:
            copy(program, folder / program_name)
        form = "gztar" if system == "linux" else "zip"
        print(shutil.make_archive(str(target_folder / "packages" / name), form, temporary, name))


if __name__ == "__main__":
    main()
