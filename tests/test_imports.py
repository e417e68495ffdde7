import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "spacy_textsim"
ORDER = "tables features layers models components search training io reports cluster cli"
RANKS = {folder: rank for rank, folder in enumerate(ORDER.split())}


def list_imported_folders(path):
    parts = path.relative_to(PACKAGE).parts
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == len(parts) and node.module:
            yield node.module.split(".")[0]


def test_imports_point_up_the_layout():
    edges = {
        (str(path.relative_to(PACKAGE)), RANKS[folder], RANKS[imported])
        for folder in RANKS
        for path in (PACKAGE / folder).rglob("*.py")
        for imported in list_imported_folders(path)
        if imported in RANKS
    }
    assert len(edges) > 50
    assert [path for path, own, imported in edges if imported > own] == []
