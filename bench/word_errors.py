"""How far a transcript is from what was said."""

import re

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SAME = {str(value): name for value, name in enumerate(_NUMBERS.split())} | {
    "alright": "all right",
    "gonna": "going to",
    "mr": "mister",
    "uh": "",
    "um": "",
    "colour": "color",
    "neighbour": "neighbor",
    "standup": "stand up",
}


def spoken_words(text: str) -> list[str]:
    """The words, without what can't be heard: case, punctuation and spelling; or ums."""
    written = re.findall(r"\w+", re.sub("['’]", "", text.lower()))
    return " ".join(_SAME.get(word, word) for word in written).split()


def word_errors(said: str, heard: str) -> int:
    """Count the fewest words to replace, add or remove to turn one text into the other."""
    guesses = spoken_words(heard)
    row = list(range(len(guesses) + 1))
    for word in spoken_words(said):
        above, row = row, [row[0] + 1]
        for place, guess in enumerate(guesses):
            row.append(min(row[-1] + 1, above[place + 1] + 1, above[place] + (word != guess)))
    return row[-1]
