"""buildozer's command line, with two changes that its spec has no setting for."""

from buildozer.logger import Logger
from buildozer.scripts.client import main
from buildozer.targets.android import TargetAndroid
from packaging.version import Version

BUILD_TOOLS = "35.0.0"

# It would take the highest that Google lists, and misspell a release candidate as it asked for it.
TargetAndroid._android_list_build_tools_versions = lambda target: [Version(BUILD_TOOLS)]
# After a failure it would print every environment variable, secrets included.
Logger.log_env = lambda logger, level, env: None

if __name__ == "__main__":
    main()
