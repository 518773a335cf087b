"""MarkupSafe's own wheel for Android. llama-cpp-python imports it, through Jinja."""

from pathlib import Path

from pythonforandroid.util import load_source

wheels = load_source("wheels", Path(__file__).parents[1] / "wheels.py")


class MarkupSafeRecipe(wheels.WheelRecipe):
    version = "3.0.4"
    url = "markupsafe-{version}-cp314-cp314-android_24_arm64_v8a.whl"
    sha256sum = "4ed644d75aa94a2baf7ec3a96eaa160ea58c742eb9d27c6506053c5c40fc84ed"


recipe = MarkupSafeRecipe()
