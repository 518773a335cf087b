import configparser
import json
import subprocess
import tarfile
from pathlib import Path

import pytest

from tests.sources import archive
from tools import apk
from vestige.models.files.cache import ModelCache
from vestige.models.files.catalogue import COMPACT

HERE = Path(__file__).parent
# Like Google's, it lists a release candidate, and installs nothing under a name that it lacks.
SDKMANAGER = """#!/bin/sh
echo "$2" >> asked
case "$2" in
  --list) printf '  build-tools;%s | x\\n' 35.0.0 37.0.0 38.0.0-rc1 ;;
  'build-tools;35.0.0' | 'build-tools;37.0.0' | 'build-tools;38.0.0-rc1')
    mkdir -p "build-tools/${2#*;}" && ln -s /bin/false "build-tools/${2#*;}/aidl" ;;
esac
"""


@pytest.fixture(scope="session")
def spec():
    parser = configparser.ConfigParser()
    parser.read(apk.ANDROID / "buildozer.spec")
    return parser["app"]


@pytest.fixture(scope="session")
def pins(spec):
    """The spec's requirements."""
    pairs = (pin.strip().split("==") for pin in spec["requirements"].split(","))
    return {name.replace("_", "-"): version for name, version in pairs}


@pytest.fixture(scope="session")
def forge(pins):
    """The programs from conda-forge: actionlint, ShellCheck for it, and the phone's Python."""
    wanted = ["actionlint", "shellcheck", f"python={pins['python3'].rpartition('.')[0]}"]
    create = ["micromamba", "create", "--yes", "--quiet", "--channel=conda-forge", *wanted]
    made = apk.kept("forge", str(wanted), lambda to: subprocess.check_call([*create, "-p", to]))
    return made / "bin"


@pytest.fixture(scope="session")
def rehearse(tmp_path_factory):
    """Stage the project, and take one step of rehearsal.py against a stand-in SDK and NDK."""

    def rehearse(step, models=()):
        folder = tmp_path_factory.mktemp(step)
        sdk = folder / "sdk"
        files = {
            "tools/bin/avdmanager": "#!/bin/sh\nseq -f 'API level: %g' 30 40\n",
            "tools/bin/sdkmanager": SDKMANAGER,
            "source.properties": "Pkg.Revision = 28.2.13676358\n",
            "build-tools/34.0.0/aapt": "",
            "build/cmake/android.toolchain.cmake": "set(CMAKE_PLATFORM_NO_VERSIONED_SONAME 1)\n",
        }
        for name, text in files.items():
            (sdk / name).parent.mkdir(parents=True, exist_ok=True)
            (sdk / name).write_text(text)
            (sdk / name).chmod(0o755)
        for recipe in ("llama-cpp-python", "pywhispercpp"):
            source, downloads = archive(recipe), sdk / "downloads" / recipe
            downloads.mkdir(parents=True)
            (downloads / source.name).symlink_to(source)
            (downloads / f".mark-{source.name}").touch()
        tools, project = apk.toolchain(), apk.stage(folder, models)
        done = subprocess.run(
            [tools / "bin" / "python", HERE / "rehearsal.py", step, sdk],
            cwd=project,
            env=apk.activated(tools) | dict.fromkeys(apk.SIGNING, "-") | {"HOME": str(folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-6000:]
        return json.loads((project / "rehearsal.json").read_text())

    return rehearse


@pytest.fixture(scope="session")
def create(rehearse):
    return rehearse("recipes")


@pytest.fixture(scope="session")
def gradle(rehearse, real_models):
    """The Gradle project of a signed release."""
    return Path(rehearse("package", map(ModelCache(real_models).path, COMPACT))["project"])


@pytest.fixture(scope="session")
def packed(gradle, tmp_path_factory):
    """The app's own files, as the phone unpacks them, but not yet compiled."""
    folder = tmp_path_factory.mktemp("packed")
    with tarfile.open(gradle / "src/main/assets/private.tar") as private:
        private.extractall(folder, filter="data")
    return folder
