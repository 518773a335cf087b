"""Twelve weeks of a diary with three links in it, as lines to import.

Crashed follows each short night, and comes on no other day. Busy Stalling stops when the dose of
Elvanse goes from 30 to 50 mg. Nonstop Spiral comes on the days that mention Marta, and no others.
"""

import datetime as dt
import random

DAYS, RAISED_ON = 84, 42
SHORT_NIGHTS = ("Barely slept", "Awake half the night", "A rotten night")
CRASHES = ("hit a wall", "ran out of everything", "ended up flat on the sofa")


def twelve_weeks(last):
    """The lines, oldest first. The final one is on the day `last`."""
    dice = random.Random(4)
    for number in range(DAYS):
        date = last - dt.timedelta(DAYS - 1 - number)
        if number % 12 != 5:
            yield from _day(date, number, dice)


def _day(date, number, dice):
    def line(time, text, label=None, at=None, **fields):
        episodes = [{"label": label, "time": at, "quote": text}] if label else []
        return {
            "text": text,
            "at": f"{date}T{time}",
            "label": label or "brain-dump",
            "episodes": episodes,
            **fields,
        }

    short, mg = dice.random() < 0.25, 30 if number < RAISED_ON else 50
    hours = dice.choice((4, 4.5, 5) if short else (6.5, 7, 7.5, 8))
    night = f"{dice.choice(SHORT_NIGHTS) if short else 'Slept fine'}, {hours} hours"
    facts = [{"kind": "sleep", "hours": hours, "quote": night}]
    if dice.random() < 0.9:
        dose = f"Took the {mg} at {(hour := dice.choice((7, 8, 9)))}"
        facts.append({"kind": "dose", "name": "elvanse", "mg": mg, "time": f"0{hour}:00"})
    else:
        dose = "Forgot the Elvanse"
        facts.append({"kind": "dose", "name": "elvanse", "taken": False})
    facts[-1]["quote"] = dose
    yield line("09:30", f"{night}. {dose}.", facts=facts)
    if number < RAISED_ON and dice.random() < 0.65:
        yield line("12:10", "Tidied the desk instead of the invoices.", "busy-stalling")
    if dice.random() < 0.3:
        run = {"kind": "exercise", "name": "run", "time": "18:00", "quote": "A run by the canal"}
        yield line("19:00", "A run by the canal.", facts=[run])
    if short:
        hour = dice.randrange(11, 21)
        text = f"I {dice.choice(CRASHES)} at about {hour % 12 or 12}."
        yield line("21:30", text, "crashed", f"{hour}:00")
    if dice.random() < 0.2:
        yield line("13:00", "Lunch with Marta.", tags=["marta"])
        yield line("22:30", "Replaying what I said to Tom, over and over.", "nonstop-spiral")
