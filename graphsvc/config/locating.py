"""Which vault a command means."""

import os
from pathlib import Path

from graphsvc.config import CONFIG_FILE, STATE_FOLDER


def find_vault(named: Path | None) -> Path:
    if named is not None:
        return named.expanduser()
    if from_environment := os.environ.get("GRAPHSVC_VAULT"):
        return Path(from_environment).expanduser()
    here = Path.cwd()
    marked = (
        each for each in (here, *here.parents) if (each / CONFIG_FILE).is_file() or (each / STATE_FOLDER).is_dir()
    )
    return next(marked, here)
