import ast
from collections import Counter

from core.workspace.files import ROOT


def test_no_two_classes_share_a_name():
    files = [*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert "Workspace" in names
    assert [name for name, count in names.items() if count > 1] == []
