"""Time at a computer, written out by hand."""

import json

from bench.workdays import bucket
from vestige.features.activity.exchange.activitywatch import Bucket, EventsByDay
from vestige.features.activity.rules.config import ActivityRules
from vestige.features.activity.rules.cutting import DayCutter
from vestige.features.activity.rules.modes import Modes
from vestige.features.activity.rules.stretches import join_across_midnight

CODE = "Code", "parser.py - ledger - Visual Studio Code"
CALL = "zoom", "Zoom Meeting"
CHAT = "Slack", "#general (Channel) - Studio - Slack"
NEWS = "firefox", "Otters - Wikipedia — Mozilla Firefox"
MIDNIGHT = 20_890 * 86_400  # of 13 March 2027, in UTC
NINE = MIDNIGHT + 9 * 3600


class Desk:
    def __init__(self, at=NINE, host="desk"):
        self.at, self.host = at, host
        self.windows, self.presence, self.counts, self.inner = [], [], [], []

    def use(self, window, minutes, keys=None, clicks=0, status="not-afk"):
        seconds, (app, title) = minutes * 60, window
        self.windows.append((self.at, seconds, {"app": app, "title": title}))
        self.presence.append((self.at, seconds, {"status": status}))
        if keys is not None:
            counts = {"presses": round(keys * minutes), "clicks": round(clicks * minutes)}
            self.counts.append((self.at, seconds, counts))
        self.at += seconds
        return self

    def leave(self, minutes):
        """With the last window still in front."""
        return self.use(self.windows[-1][2].values(), minutes, status="afk")

    def on_day(self, days):
        self.at = NINE + days * 86_400
        return self

    def export(self, *without):
        streams = {
            "window": ("currentwindow", self.windows),
            "afk": ("afkstatus", self.presence),
            "input": ("os.hid.input", self.counts),
            "ocr": ("ocr.window", self.inner),
        }
        made = (
            bucket(name, kind, events[::-1], self.host)
            for name, (kind, events) in streams.items()
            if events and name not in without
        )
        return {"buckets": {each["id"]: each for each in made}}


def together(*exports):
    return {"buckets": {name: b for export in exports for name, b in export["buckets"].items()}}


def cut(export, rules=""):
    harvest, cutter = EventsByDay(lambda: None), DayCutter(ActivityRules(rules), Modes())
    for name, given in export["buckets"].items():
        about, events = Bucket(given["type"], given["hostname"]), json.dumps(given["events"][::-1])
        harvest.add(about, about.stream, harvest.read(name, about.stream, events.encode()))
    return [cutter.cut(number, inputs) for number, inputs in sorted(harvest.days.items())]


def outline(export, rules=""):
    """Each stretch's work type and minutes of activity."""
    stretches = join_across_midnight(
        stretch for day in cut(export, rules) for stretch in day.stretches
    )
    return [(stretch.work, round(stretch.seconds / 60)) for stretch in stretches]
