"""What buildozer.spec can't say. python-for-android calls these in the Gradle project's folder."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

MODELS = Path(__file__).with_name("models")
MANIFEST = Path("src/main/AndroidManifest.xml")
ANDROID = "http://schemas.android.com/apk/res/android"
SPECIAL_USE = "Reads the user's diary entries with models that run on the device"
# adb's shell holds this permission, and an installed app can't ask for it.
ADB_ONLY = {"exported": "true", "permission": "android.permission.DUMP"}
GRANTED_ONLY = {
    "authorities": "org.vestige.app.shared",
    "exported": "false",
    "grantUriPermissions": "true",
}
UNSEEN = {
    "theme": "@android:style/Theme.NoDisplay",
    "taskAffinity": "",
    "excludeFromRecents": "true",
    "noHistory": "true",
}


def before_apk_assemble(toolchain):
    _complete_manifest()
    _bundle_models()
    with Path("gradle.properties").open("a") as properties:
        properties.write("\norg.gradle.jvmargs=-Xmx3g\n")  # it compresses each model in memory


def _bundle_models():
    """As libraries, which Android's installer extracts, so that no launch has to copy them."""
    libraries = Path("libs/arm64-v8a")
    for earlier in libraries.glob("libmodel-*.so"):
        earlier.unlink()
    for model in MODELS.iterdir():
        shutil.copyfile(model, libraries / f"libmodel-{model.name}.so")


def _complete_manifest():
    ElementTree.register_namespace("android", ANDROID)
    manifest = ElementTree.parse(MANIFEST)
    _set(manifest.getroot(), installLocation="internalOnly")
    application = manifest.find("application")
    _set(application, dataExtractionRules="@xml/data_extraction_rules")
    launcher = application.find("activity")
    _add(launcher, "meta-data", name="android.app.shortcuts", resource="@xml/shortcuts")
    for service in application.findall("service"):
        _set(service, exported="false")
        subtype = "android.app.PROPERTY_SPECIAL_USE_FGS_SUBTYPE"
        _add(service, "property", name=subtype, value=SPECIAL_USE)
    _add(application, "activity", name="org.vestige.RecordActivity", exported="false", **UNSEEN)
    for name in ("WorkloadActivity", "SelfCheckActivity"):
        _add(application, "activity", name=f"org.vestige.{name}", **ADB_ONLY, **UNSEEN)
    _add(application, "provider", name="org.vestige.SharedFiles", **GRANTED_ONLY)
    manifest.write(MANIFEST, encoding="utf-8", xml_declaration=True)


def _set(element, **attributes):
    element.attrib |= {f"{{{ANDROID}}}{name}": value for name, value in attributes.items()}


def _add(parent, tag, **attributes):
    _set(ElementTree.SubElement(parent, tag), **attributes)
