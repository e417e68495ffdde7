"""Run the README's and the tutorial's commands, and put their output and pictures into the manual.

Needs a POSIX shell and `chromium`: python scripts/run_tutorial.py
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]
WIDTH = 1000
# Each picture's page, and its height in pixels.
PICTURES = {
    "duplicates": ("duplicates.html#likely", 830),
    "topics": ("topics.html", 1300),
    "router": ("router/report.html", 810),
}


def run(command: str, folder: Path) -> str:
    function = f'textsim() {{ {shlex.quote(sys.executable)} -m spacy_textsim "$@"; }}'
    output = subprocess.check_output(
        ["sh", "-c", f"{function}; {command}"], cwd=folder, stderr=subprocess.STDOUT, text=True
    )
    return re.sub(r"(?m)^Compiling .*\n", "", output)


def fill_in(page: str, folder: Path) -> str:
    """The page, with real output after each `$` line of its console blocks."""
    shutil.copytree(ROOT / "assets", folder / "assets", dirs_exist_ok=True)

    def run_block(block: re.Match[str]) -> str:
        commands = re.findall(r"(?m)^\$ (.*)", block[0])
        return "".join(f"$ {command}\n{run(command, folder)}" for command in commands)

    return re.sub(r"(?s)(?<=```console\n).*?(?=```)", run_block, page)


def photograph(address: str, height: int, target: Path) -> None:
    options = ["--headless", "--hide-scrollbars", "--disable-background-networking"]
    if os.geteuid() == 0:
        options.append("--no-sandbox")  # Chromium's sandbox does not start as root.
    size, output = f"--window-size={WIDTH},{height}", f"--screenshot={target}"
    subprocess.check_output(["chromium", *options, size, output, address], stderr=subprocess.STDOUT)
    # A palette makes the file much smaller.
    picture = Image.open(target).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(target, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for path in ROOT / "README.md", ROOT / "docs" / "tutorial.md":
            path.write_text(fill_in(path.read_text("utf-8"), Path(folder)), "utf-8")
        for name, (page, height) in PICTURES.items():
            address = f"{Path(folder).as_uri()}/{page}"
            photograph(address, height, ROOT / "docs" / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
