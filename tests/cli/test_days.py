"""The commands for days, with no model."""


def test_days_compare_and_mark_print_the_promised_shapes(modelless):
    sleep = [{"kind": "sleep", "hours": 5}]
    modelless.bring_in([{"text": "Flat", "at": "2026-01-05", "label": "crashed", "facts": sleep}])
    [day] = modelless.json("days")
    assert (day["date"], day["facts"][0]["hours"]) == ("2026-01-05", 5)
    assert (day["episodes"][0]["label"], len(day["entries"])) == ("crashed", 1)
    compared = modelless.json("compare", "crashed", "short-sleep")
    assert (compared["with"], compared["without"]) == ([1, 1], [0, 0])
    assert "too few days" in modelless.shows("compare", "crashed", "short-sleep")
    assert modelless.json("mark", "2026-01-05", "new", "job") == {}
    assert modelless.json("mark") == [{"date": "2026-01-05", "name": "new job"}]
    assert "Sleep 5 h" in modelless.shows("days")
    assert modelless.shows("days", "--csv").splitlines()[1].endswith('"new job"')
    assert modelless.json("medicine", "Elvanse")["medicine"] == "elvanse"
    assert "isn't a factor" in modelless.refuses("compare", "crashed", "moon")
