"""The build hook, with a stand-in for npm."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytest.importorskip("hatchling")
from hatch_build import FILES, VENDOR

CHECKOUT = Path(__file__).parents[2]


def wheel_contents(folder, npm):
    """Builds the project's own configuration over empty packages."""
    for name in ("pyproject.toml", "hatch_build.py", "package.json", "package-lock.json", "README.md", ".gitignore"):
        shutil.copy(CHECKOUT / name, folder)
    shutil.copytree(CHECKOUT / "eval", folder / "eval")
    for name in ("graphsvc", "extractors", "bin"):
        (folder / name).mkdir()
    if npm:
        (folder / "bin/npm").write_text(f"#!{sys.executable}\n{npm}")
        (folder / "bin/npm").chmod(0o755)
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    built = subprocess.run(command, cwd=folder, env={"PATH": str(folder / "bin")}, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    (wheel,) = (folder / "dist").iterdir()
    with zipfile.ZipFile(wheel) as archive:
        return archive.namelist(), built.stderr


def test_the_libraries_and_their_licences_go_into_the_wheel(tmp_path):
    paths = [f"node_modules/{package}/{file}" for package, files in FILES.items() for file in [*files, "LICENSE"]]
    npm = f"import os\nfor path in {paths}:\n os.makedirs(os.path.dirname(path), exist_ok=True); open(path, 'w')"
    names, _ = wheel_contents(tmp_path, npm)
    assert {f"{VENDOR}/cytoscape.min.js", f"{VENDOR}/cytoscape.LICENSE.txt"} < set(names)


@pytest.mark.parametrize("npm", [None, "raise SystemExit(1)"])
def test_the_build_succeeds_without_a_working_npm(tmp_path, npm):
    names, printed = wheel_contents(tmp_path, npm)
    assert not any(name.startswith(VENDOR) for name in names)
    assert "tables only" in printed


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (CHECKOUT / "package-lock.json").read_text()
