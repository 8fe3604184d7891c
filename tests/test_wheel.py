"""A built wheel has all that it needs, away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from graphsvc.demo import DEMO_QUESTION


def test_ask_eval_and_init_work_from_a_wheel(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parent.parent, check=True, capture_output=True)
    installed = tmp_path / "installed"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    assert sorted(path.name for path in installed.iterdir() if path.suffix != ".dist-info") == [
        "extractors",
        "graphsvc",
    ]
    assert (installed / "graphsvc/explorer/static/index.html").is_file()

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    demo = python("-c", "from graphsvc.demo import DEMO_VAULT; print(DEMO_VAULT)").strip()
    assert Path(demo).is_relative_to(installed)
    assert json.loads(python("-m", "graphsvc", "ask", DEMO_QUESTION, "--vault", demo, "--no-vectors", "--json"))[
        "answers"
    ]
    assert "precision" in python("-m", "graphsvc", "eval", "--no-vectors", "--only", "edges", "--no-gate")
    python("-m", "graphsvc", "init", "notes")
    assert (tmp_path / "notes/graphsvc.toml").is_file()
