#!/usr/bin/env python3
"""Build, serve or test Likelihood Lab, after installing what that needs into .venv.

python3 build.py [build] [--out DIR]    write the site (default: site/); --content DIR adds lessons
python3 build.py serve [--port N]       write it and serve it
python3 build.py test [--full]          lint, types and tests; other options go to pytest
python3 build.py scorm --help           write a SCORM package of a quiz or a lesson
python3 build.py questions --help       write questions for an LMS's own quizzes
python3 build.py browsers               do the main job in Firefox and WebKitGTK
python3 build.py bench                  measure speed, and rewrite docs/performance.md
python3 build.py accuracy               measure accuracy, and rewrite docs/accuracy.md
"""

from __future__ import annotations

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV = "uv==0.14.0"
BIN = "Scripts" if os.name == "nt" else "bin"
SITE = ["-m", "app.publish.cli"]
COMMANDS = {
    "build": [[*SITE, "build", "--out", str(ROOT / "site")]],
    "serve": [[*SITE, "serve", "--out", str(ROOT / "site")]],
    "scorm": [[*SITE, "scorm"]],
    "questions": [[*SITE, "questions"]],
    "test": [
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        # This runs mypy.
        ["-m", "tests.prepare"],
        ["-m", "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"],
    ],
    "browsers": [["-m", "tests.browsers"]],
    "bench": [["-m", "tests.benchmark"]],
    "accuracy": [["-m", "tests.accuracy"]],
}


def install(with_test_tools: bool) -> Path:
    """Brings .venv up to date with uv.lock, and returns its Python."""
    tools = ROOT / ".tools"
    if not any((tools / BIN).glob("uv*")):
        venv.create(tools, with_pip=True)
        subprocess.run([tools / BIN / "python", "-m", "pip", "install", "-q", UV], check=True)
    # uv finds or fetches a recent Python, but cannot see those behind pyenv's shims.
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    versions = sorted(map(str, pyenv.glob("versions/3.1[2-9]*/bin")), reverse=True)
    path = os.pathsep.join([os.environ["PATH"], *versions])
    groups = [] if with_test_tools else ["--no-dev"]
    subprocess.run(
        [tools / BIN / "uv", "sync", "-q", "--frozen", "--inexact", "--project", ROOT, *groups],
        env={**os.environ, "PATH": path, "UV_PROJECT_ENVIRONMENT": str(ROOT / ".venv")},
        check=True,
    )
    return ROOT / ".venv" / BIN / "python"


def main(arguments: list[str]) -> None:
    command = arguments.pop(0) if arguments and not arguments[0].startswith("-") else "build"
    has_own_help = command in ("scorm", "questions")
    if command not in COMMANDS or ({"-h", "--help"} & set(arguments) and not has_own_help):
        print(__doc__)
        sys.exit(0 if command in COMMANDS else 2)
    publishing = has_own_help or command in ("build", "serve")
    python = install(with_test_tools=not publishing)
    # The matrices are small, and tests already run side by side.
    env = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    *checks, last = COMMANDS[command]
    for step in [*checks, [*last, *arguments]]:
        subprocess.run([python, *step], cwd=None if publishing else ROOT, env=env, check=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
