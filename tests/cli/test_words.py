def test_words_are_added_listed_and_removed_with_no_model(modelless):
    assert modelless.json("words") == []
    assert modelless.json("words", "add", "Vyvanse", "Mary Jane") == ["Mary Jane", "Vyvanse"]
    assert "Mary Jane" in modelless.run("words")[1]
    assert modelless.json("words", "remove", "vyvanse") == ["Mary Jane"]
    assert "isn't on the list" in modelless.refuses("words", "remove", "Vyvanse")
    assert "can't be listed" in modelless.refuses("words", "add", "\x1b[2J")
    assert modelless.run("words", "add")[0] == 2
