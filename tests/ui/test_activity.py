import json
import time

from tests.activity.desk import CALL, Desk
from vestige.features.activity.api import GetActivity, ListNoise


def test_the_app_from_consent_to_withdrawal(stage):
    desk = Desk(int(time.time()) - 7200).use(("Code", "[b]secret.py"), 50).use(CALL, 60)
    (stage.files / "buckets.json").write_text(json.dumps(desk.export()))
    app = stage.open_ready()
    app.write("crashed after all that")
    app.tap("Settings", "Activity", "I consent", "Import an export", "buckets.json")
    app.sees("New stretches: 2")
    app.tap("Give an API key")
    app.sees("forgets it when the app is closed")
    app.tap("Back", "Meetings")
    app.sees("Name this mode")  # or the next tap may aim at the row that opened it
    app.tap("Meetings")
    app.press("End")
    app.type(" galore")
    app.sees("Meetings galore")
    app.tap("Save")
    app.sees("MODES")
    app.tap("Back", "History", "after all that")
    app.sees("BEFORE THIS")
    app.tap("Meetings galore")
    app.sees("at the computer")
    app.tap("Zoom Meeting", "Mark as noise")
    app.sees("Not noise")
    assert len(stage.ask(ListNoise())) == 1
    app.tap(
        "Back", "Back", "Back", "Settings", "Activity", "Withdraw consent", "Erase the activity"
    )
    app.sees("I consent", "Consent withdrawn")
    assert stage.ask(GetActivity()).consented is None
