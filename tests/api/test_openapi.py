"""Requests generated from the OpenAPI document find no server error. SCHEMATHESIS_EXAMPLES=n runs more of them."""

import os
import subprocess
import sys


def test_schemathesis_finds_no_500(start_server, tmp_path):
    client = start_server("--demo", "--no-vectors")
    options = {
        "--checks": "not_a_server_error",
        "--phases": "fuzzing",
        "--max-examples": os.environ.get("SCHEMATHESIS_EXAMPLES", "12"),
        "--seed": "1",
        "--suppress-health-check": "all",
        "--generation-database": "none",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", str(client.base_url.join("/openapi.json"))]
    command += [f"{name}={value}" for name, value in options.items()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "generated" in done.stdout, done.stdout + done.stderr
