"""What the phone's code imports, held against the spec. It is quick, and builds nothing."""

import ast
import subprocess
import sys
from importlib.metadata import packages_distributions

from packaging.utils import canonicalize_name

from tools.environment import ROOT

# What a packed module may import that the phone lacks, since only a computer gets that far.
DESKTOP_ONLY = {
    "vestige.device.audio_files": {"av"},
    "vestige.device.sound_card": {"av", "sounddevice"},
    "vestige.exchange.memo_tags": {"av"},
    "vestige.models.files.converters": {"vestige.models.conversion"},
    "vestige.models.files.cache": {"vestige.models.conversion", "vestige.models.files.download"},
}
# Python's own that the phone's build leaves out, and the package around whisper.cpp's bindings.
LEFT_OUT = {"bz2", "lzma", "curses", "readline", "tkinter", "pywhispercpp"}


def imports(file):
    """Those inside functions too, but not those that only a type checker follows."""
    nodes = [ast.parse(file.read_bytes())]
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            nodes += node.orelse
        else:
            nodes += ast.iter_child_nodes(node)


def outside_imports(spec):
    """Each packed module, with each module that it imports from outside the packed files."""
    excluded = f"{spec['source.exclude_dirs']},{spec['source.exclude_patterns']}".split(",")
    files = (file.relative_to(ROOT) for file in ROOT.glob("vestige/**/*.py"))
    packed = {
        ".".join(file.with_suffix("").parts).removesuffix(".__init__"): ROOT / file
        for file in files
        if not any(path.match(each.strip()) for path in (file, *file.parents) for each in excluded)
    }
    return {
        (module, name)
        for module, file in packed.items()
        for name in imports(file)
        if name not in packed and not name.startswith(tuple(DESKTOP_ONLY.get(module, ())))
    }


def test_every_package_that_the_phone_imports_is_in_the_spec(spec, pins):
    pinned = set(map(canonicalize_name, pins))
    there = {
        module
        for module, packages in packages_distributions().items()
        if pinned & set(map(canonicalize_name, packages))
    }
    there = (there | sys.stdlib_module_names) - LEFT_OUT
    assert {pair for pair in outside_imports(spec) if pair[1].split(".")[0] not in there} == set()


def test_the_models_child_imports_nothing_that_calls_java():
    """It has none, and would crash. On Android, platformdirs calls Java as it is imported."""
    code = "import sys, vestige.models.generative.child; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "llama_cpp" in loaded
    assert not loaded & {"android", "jnius", "platformdirs"}
