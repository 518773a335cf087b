"""What the Android stubs say a class has, to hold the doubles against."""

import ast
import re
import sysconfig
from functools import cache
from pathlib import Path

STUBS = Path(sysconfig.get_path("purelib"), "android-stubs")


@cache
def _package(name):
    return ast.parse(STUBS.joinpath(*name.split(".")[1:], "__init__.pyi").read_text())


def members(name):
    """Of android.media.MediaCodec$BufferInfo, say: its fields, and each method's overloads."""
    package, _, nested = name.rpartition(".")
    node = _package(package)
    for step in nested.split("$"):
        node = next(n for n in node.body if isinstance(n, ast.ClassDef) and n.name == step)
    found = {}
    for member in node.body:
        if isinstance(member, ast.AnnAssign):
            found[member.target.id] = set()
        elif isinstance(member, ast.FunctionDef):
            arguments = [*member.args.posonlyargs, *member.args.args]
            kinds = tuple(_java_type(a.annotation) for a in arguments if a.annotation)
            found.setdefault(member.name, set()).add(kinds)
    return found


def _java_type(annotation):
    """As Java writes it, without its package."""
    text = ast.unparse(annotation)
    if primitive := re.search(r"java\.j(\w+)", text):
        return primitive[1]
    if array := re.search(r"JavaArray(?:J(\w+)|\[.*?(\w+)\])", text):
        return f"{array[2] or array[1].lower()}[]"
    last = re.sub(r"\[.*", "", text).split(" | ")[-1].rpartition(".")[2]
    return {"Type": "Class", "str": "Object"}.get(last, last)
