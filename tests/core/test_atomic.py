from pathlib import Path
from types import SimpleNamespace

import pytest

from spacy_textsim.core.atomic import check_folder, replacing_file, replacing_folder
from spacy_textsim.core.errors import TextsimError


def save(folder, content):
    with replacing_folder(folder, "meta.json") as draft:
        (draft / "meta.json").write_text(content)


def test_new_outputs_have_normal_permissions_and_old_ones_keep_theirs(tmp_path):
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain.txt").touch()
    (tmp_path / "private.txt").touch(mode=0o600)
    save(tmp_path / "new", "1")
    for name in ["new.txt", "private.txt"]:
        with replacing_file(tmp_path / name) as draft:
            draft.write_text("done")
    modes = {path.name: path.stat().st_mode for path in tmp_path.iterdir()}
    assert len(modes) == 5
    assert (modes["new"], modes["new.txt"]) == (modes["plain"], modes["plain.txt"])
    assert modes["private.txt"] & 0o777 == 0o600
    assert (tmp_path / "private.txt").read_text() == "done"


def test_an_interrupted_file_leaves_the_earlier_one(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing_file(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "earlier"


def test_an_earlier_folder_is_replaced_and_the_users_files_stay(tmp_path):
    save(tmp_path / "out", "1")
    (tmp_path / "out" / "notes").touch()
    save(tmp_path / "out", "2")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["meta.json", "notes", "out"]
    assert (tmp_path / "out" / "meta.json").read_text() == "2"


def test_an_interrupted_swap_puts_the_earlier_folder_back(tmp_path, monkeypatch):
    save(tmp_path / "out", "1")
    rename = Path.rename

    def interrupt_the_draft(source, target):
        if (source / "meta.json").read_text() == "2":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupt_the_draft)
    with pytest.raises(KeyboardInterrupt):
        save(tmp_path / "out", "2")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["meta.json", "out"]
    assert (tmp_path / "out" / "meta.json").read_text() == "1"


@pytest.mark.parametrize(
    "name, cause",
    [
        ("photos", "not empty"),
        ("photos/cat.jpg", "is a file"),
        ("missing/out", "does not exist"),
        (".", "working folder"),
    ],
)
def test_other_destinations_are_refused(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    Path("photos/cat.jpg").touch()
    with pytest.raises(TextsimError, match=cause):
        check_folder(Path(name), "meta.json")


@pytest.mark.parametrize("platform, is_private", [("linux", True), ("win32", False)])
def test_a_draft_is_hidden_only_where_it_would_not_stay_so(
    tmp_path, monkeypatch, platform, is_private
):
    (tmp_path / "plain").mkdir()
    monkeypatch.setattr("spacy_textsim.core.atomic.sys", SimpleNamespace(platform=platform))
    with replacing_file(tmp_path / "out") as draft:
        draft.touch()
        mode = draft.parent.stat().st_mode & 0o777
    assert mode == (0o700 if is_private else (tmp_path / "plain").stat().st_mode & 0o777)
