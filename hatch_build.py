"""The build hook that puts the explorer's libraries, as pinned in package-lock.json, beside its own files."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VENDOR = "graphsvc/explorer/static/vendor"
FILES = {
    "cytoscape": ["dist/cytoscape.min.js"],
    "layout-base": ["layout-base.js"],
    "cose-base": ["cose-base.js"],
    "cytoscape-fcose": ["cytoscape-fcose.js"],
    "@fontsource-variable/inter": ["files/inter-latin-wght-normal.woff2", "files/inter-latin-ext-wght-normal.woff2"],
}
_NPM_SECONDS = 120


class VendorHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            vendor(Path(self.root))
        except (OSError, subprocess.SubprocessError) as error:
            self.app.display_warning(
                f"npm could not fetch the explorer's graph library ({error}). The explorer will show tables only."
                " Install Node.js and npm, then install graphsvc again."
            )


def vendor(root: Path) -> None:
    """Does nothing if the files are already there from this lock file, as they are in a source distribution."""
    target, lock = root / VENDOR, root / "package-lock.json"
    if (target / lock.name).is_file() and (target / lock.name).read_bytes() == lock.read_bytes():
        return
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("package.json", lock.name):
            shutil.copy(root / name, scratch)
        command = [shutil.which("npm") or "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True, timeout=_NPM_SECONDS)
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir(parents=True)
        for package, files in FILES.items():
            folder = Path(scratch, "node_modules", package)
            shutil.copy(folder / "LICENSE", target / f"{folder.name}.LICENSE.txt")
            for file in files:
                shutil.copy(folder / file, target)
    shutil.copy(lock, target)
