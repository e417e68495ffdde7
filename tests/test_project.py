import os
import shutil
import subprocess
import sys
from pathlib import Path

import srsly

ROOT = Path(__file__).parents[1]
LOAD = "import spacy; print(spacy.load('en_textsim_sample')('Refund my order')._.predicted_label)"


def run(*arguments, **options):
    result = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_quick_workflow_builds_a_wheel_that_installs_and_runs(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    for name in ("assets", "configs", "scripts"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "spacy_textsim").symlink_to(ROOT / "spacy_textsim")
    run("-m", "spacy", "project", "run", "quick", cwd=tmp_path)
    (wheel,) = (tmp_path / "packages/sample").iterdir()
    site = tmp_path / "site"
    run("-m", "pip", "install", "--no-index", "--no-deps", "--target", site, wheel)
    assert run("-c", LOAD, env=os.environ | {"PYTHONPATH": str(site)}).split() == ["refund"]
    saved = site / "en_textsim_sample"
    assert "accuracy of the classifier" in next(saved.rglob("README.md")).read_text("utf-8")
    assert str(tmp_path) not in next(saved.rglob("config.cfg")).read_text("utf-8")
    assert run("-m", "spacy", "project", "run", "quick", cwd=tmp_path).count("Skipping") == 3


def test_workflows_name_commands_whose_scripts_and_configs_exist():
    project = srsly.read_yaml(ROOT / "project.yml")
    scripts = {command["name"]: " ".join(command["script"]) for command in project["commands"]}
    assert {step for steps in project["workflows"].values() for step in steps} == set(scripts)
    for word in " ".join(scripts.values()).split():
        assert not word.startswith(("scripts/", "configs/")) or (ROOT / word).exists(), word
