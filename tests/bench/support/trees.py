#!/usr/bin/env python3
"""trees.py DIRECTORY [SCALE]: makes a checkout and a home directory of the size that people really have.

At scale 1, DIRECTORY/work has 50,000 tracked files, an ignored node_modules of 60,000, an ignored .env and 100 MB that is
untracked. DIRECTORY/home has 100,000 files, half of them in .cache.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

DIRECTORIES_IN_A_MODULE = 20
DATA_FILES = 4


def fill(root: Path, files: int, suffix: str, in_a_directory: int) -> None:
    for first in range(0, files, in_a_directory):
        module, package = divmod(first // in_a_directory, DIRECTORIES_IN_A_MODULE)
        directory = root / f"m{module}" / f"p{package}"
        directory.mkdir(parents=True)
        for number in range(first, min(first + in_a_directory, files)):
            (directory / f"f{number}.{suffix}").write_text(f"int f{number}(void) {{ return {number}; }}\n" * 8)


def make_trees(top: Path, scale: float) -> None:
    work, home = top / "work", top / "home"
    fill(work / "src", round(50_000 * scale), "c", 12)
    fill(work / "node_modules", round(60_000 * scale), "js", 6)
    fill(home / "Documents", round(50_000 * scale), "txt", 8)
    fill(home / ".cache/things", round(50_000 * scale), "bin", 8)
    (work / ".gitignore").write_text("node_modules\n.env\n")
    (work / ".env").write_text("DB_PASSWORD=made-up-7c41e09b55Zx81Kq\n")

    # Git reads a file again each time, as long as it is no older than the index.
    time.sleep(1)
    git = ["git", "-c", "user.name=tester", "-c", "user.email=tester@example.org", "-c", "gc.auto=0"]
    for arguments in ("init -q", "add -A", "commit -qm Import", "gc -q"):
        subprocess.run([*git, *arguments.split()], cwd=work, env={"PATH": "/usr/bin:/bin"}, check=True)
    for number in range(DATA_FILES):
        (work / f"data{number}.bin").write_bytes(os.urandom(round(100e6 * scale / DATA_FILES)))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    make_trees(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 1)
