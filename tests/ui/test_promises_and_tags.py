from vestige.api.promises import ListPromises
from vestige.api.tags import ListTags


def test_a_promise_is_marked_done_in_three_taps_and_that_can_be_undone(stage):
    stage.has_entries("{commitment deck @marta: I'll send Marta the [b]deck}")
    app = stage.open()
    app.tap("Patterns", "Promises")
    app.sees("MARTA", "[b]deck")
    app.tap("Done")
    app.sees("No open promises")
    assert stage.ask(ListPromises()) == []
    app.tap("Undo")
    app.sees("Let go")


def test_a_search_becomes_a_tag_into_which_another_is_merged(stage):
    stage.has_entries("my 1:1 ran over", "a #catch-up", "two 1:1s")
    app = stage.open()
    app.tap("History", "Search")
    app.type("1:1")
    app.tap("Count this")
    app.sees("In 2 entries so far")
    app.tap("Save")
    app.sees("“1:1” is on 2 entries")
    app.tap("Back", "Patterns", "More", "Tags")
    app.sees("ALL TAGS", "catch-up")  # until then, only the toast has "1:1"
    app.tap("1:1", "catch-up", "Save")
    app.sees("“1:1” is on 3 entries")
    app.tap("Undo")
    app.sees("catch-up")
    assert [tag.count for tag in stage.ask(ListTags()).tags] == [2, 1]
