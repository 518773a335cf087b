# `python3 run apk` builds from a copy of this folder, with app/ and models/ added.

[app]
title = Vestige
package.domain = org.vestige
package.name = app
version.filename = pyproject.toml
version.regex = \nversion = "(.+)"

source.dir = app
source.exclude_exts = pyc
source.exclude_dirs = vestige/cli, vestige/features/activity/cli, vestige/features/counts/cli, vestige/features/learning/cli, vestige/models/conversion
source.exclude_patterns = vestige/__main__.py, vestige/features/cli_seams.py, vestige/models/files/download.py

# All of them, however indirect, since each is installed without its dependencies. One with no recipe
# must have only a pure wheel. `ruamel_yaml` is spelt so as to miss a stock recipe for an old release.
# Pillow is left out: fpdf2 wants it only for images, and it would take four more compiles.
# Kivy is a release behind the desktop's, since the stock recipe's patches fit only this one.
requirements =
    python3==3.14.2, hostpython3==3.14.2, sqlite3==3.50.4,
    kivy==2.3.1, pyjnius==1.7.0, msgspec==0.21.1, numpy==2.6.0, markupsafe==3.0.4,
    llama-cpp-python==0.3.38, pywhispercpp==1.5.1, fonttools==4.69.1, fpdf2==2.9.1,
    aiosqlite==0.22.1, anyio==4.17.0, attrs==26.1.0, diskcache==5.6.4, filelock==4.7.0,
    filetype==1.2.0, idna==3.22, jinja2==3.1.6, outcome==1.3.0.post0, platformdirs==4.16.0,
    rfc8785==0.1.4, six==1.17.0, sniffio==1.3.1, snowballstemmer==3.2.1, sortedcontainers==2.4.0,
    tinytag==2.3.2, trio==0.35.0, typing_extensions==4.16.0, tzdata==2026.6, tzlocal==5.4.5,
    arrow==1.4.0, python_dateutil==4.0.0, ruamel_yaml==0.19.1

icon.filename = app/vestige/ui/assets/icon.png
presplash.filename = app/vestige/ui/assets/icon.png
android.presplash_color = #0E1113
orientation = portrait
fullscreen = 0
android.manifest.launch_mode = singleTask

# No `:foreground`: it claims every type at once, which crashes until the microphone is granted.
services =
    engine:service.py:sticky:foregroundServiceType=specialUse|microphone,
    workload:workload.py:foregroundServiceType=specialUse,
    check:check.py:foregroundServiceType=specialUse|microphone
android.service_class_name = org.vestige.LastingService
android.entrypoint = org.vestige.MainActivity
android.add_src = java
android.add_resources = res
android.enable_androidx = False

android.permissions =
    FOREGROUND_SERVICE, FOREGROUND_SERVICE_MICROPHONE, FOREGROUND_SERVICE_SPECIAL_USE,
    POST_NOTIFICATIONS, RECORD_AUDIO, USE_BIOMETRIC, VIBRATE, WAKE_LOCK
android.allow_backup = False

# A later target draws the app under the system's bars, and stops sending Back as a key.
android.api = 34
android.minapi = 34
android.ndk = 28c
android.archs = arm64-v8a
android.accept_sdk_license = False
android.release_artifact = apk

# Release 2026.5.9: the one in toolchain.txt, which the tests run.
p4a.branch = master
p4a.commit = 58d21141f17c889bf8585f5665921d72028f8831
p4a.local_recipes = recipes
p4a.hook = hook.py
# Or it would take any wheel on PyPI that shares a recipe's name.
p4a.extra_args = --skip-prebuilt

[buildozer]
log_level = 2
warn_on_root = 0
build_dir = ../work
bin_dir = ../apk
