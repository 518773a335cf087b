import os
import re
from collections import defaultdict
from pathlib import Path

from jnius import find_javaclass

from tests.phone.stubs import members

PUBLIC_OR_PROTECTED = 1 | 4


def offered(members):
    return [member for member in members if member.getModifiers() & PUBLIC_OR_PROTECTED]


def parameters(method):
    listed = re.search(r"\((.*)\)", method.toString())[1]
    return tuple(re.findall(r"([\w\[\]]+)(?:,|$)", listed))


def test_each_double_has_only_androids_names_and_all_their_overloads():
    """So what compiles against the doubles calls nothing that Android lacks."""
    folder = Path(os.environ["DOUBLES"])
    names = [".".join(p.relative_to(folder).with_suffix("").parts) for p in folder.rglob("*.class")]
    doubles = [name for name in names if name.startswith("android.") and not name[-1].isdigit()]
    assert "android.media.AudioRecord" in doubles
    for name in doubles:
        double, real, ours = find_javaclass(name), members(name), defaultdict(set)
        for field in offered(double.getDeclaredFields()):
            ours[field.getName()] = set()
        for method in offered(double.getDeclaredMethods()):
            ours[method.getName()].add(parameters(method))
        if (constructors := set(map(parameters, double.getConstructors()))) - {()}:
            ours["__init__"] = constructors
        assert ours == {member: real.get(member) for member in ours}, name
