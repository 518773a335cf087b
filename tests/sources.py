"""The source archives that the Android recipes pin, fetched once and kept."""

import ast
import hashlib
import subprocess
import sys
import tarfile
from pathlib import Path

from tools.apk import ANDROID, kept


def archive(recipe: str) -> Path:
    nodes = ast.walk(ast.parse((ANDROID / "recipes" / recipe / "__init__.py").read_bytes()))
    pins = {
        node.targets[0].id: node.value.value
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    }
    name = pins["url"].format(version=pins["version"])

    def fetch(folder):
        wanted = f"--no-binary={recipe}", f"{recipe}=={pins['version']}", f"--dest={folder}"
        download = sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"
        subprocess.run([*download, *wanted], check=True)
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == pins["sha256sum"]

    return kept(recipe, name + pins["sha256sum"], fetch) / name


def member(recipe: str, path: str) -> Path:
    """One file of a recipe's source, by its path from the source's root."""
    source, name = archive(recipe), Path(path).name

    def extract(folder):
        folder.mkdir()
        with tarfile.open(source) as tar:
            inside = f"{source.name.removesuffix('.tar.gz')}/{path}"
            (folder / name).write_bytes(tar.extractfile(inside).read())

    return kept(name, f"{source} {path}", extract) / name
