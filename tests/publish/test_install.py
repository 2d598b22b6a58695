"""The wheel and a git install each give a command that works outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent.name


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_builds_and_serves(source, tmp_path, full):
    if not full:
        pytest.skip("installs into a new environment: runs under --full")
    uv = shutil.which("uv", path=f"{ROOT / '.tools' / BIN}{os.pathsep}{os.environ['PATH']}")

    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(uv, "build", "-q", "--wheel", "--python", sys.executable, "--out-dir", "dist", ROOT)
        requirement = next(tmp_path.glob("dist/*.whl"))
    run(uv, "venv", "-q", "--python", sys.executable, "env")
    run(uv, "pip", "install", "-q", "--python", "env", requirement)
    command = [tmp_path / "env" / BIN / "likelihood-lab", "serve", "--out", "www", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line.split()[-1] for line in server.stdout if "http://127" in line)
            assert urlopen(url).read() == (tmp_path / "www/index.html").read_bytes()
        finally:
            server.terminate()
