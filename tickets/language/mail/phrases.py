"""The phrases by which mail is recognised. To know another language, add to phrases.yaml."""

from pathlib import Path

from tickets.domain.word_lists import read_word_lists

PHRASES = read_word_lists(Path(__file__).with_suffix(".yaml"))


def any_of(name: str) -> str:
    """A regular expression for any phrase in a list."""
    return "|".join(PHRASES[name])
