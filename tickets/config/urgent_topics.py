"""The default phrases for the topics that send a ticket straight to a person."""

from pathlib import Path

from tickets.domain.word_lists import read_word_lists

URGENT_TOPICS: dict[str, list[str]] = read_word_lists(Path(__file__).with_suffix(".yaml"))
