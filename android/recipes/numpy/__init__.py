"""numpy's own wheel for Android. Unlike the stock recipe's build, it has a BLAS."""

from pathlib import Path

from pythonforandroid.util import load_source

wheels = load_source("wheels", Path(__file__).parents[1] / "wheels.py")


class NumpyRecipe(wheels.WheelRecipe):
    version = "2.6.0"
    url = "numpy-{version}-cp314-cp314-android_24_arm64_v8a.whl"
    sha256sum = "e7ca67e18331d800bae6414d945db97617af1df4f6cc2de65ef550771cad80b8"


recipe = NumpyRecipe()
