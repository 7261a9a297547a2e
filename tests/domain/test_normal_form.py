import re
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickets.domain.normal_form import normalised
from tickets.integrations.files.cells import plain
from tickets.language.amounts import find_sums
from tickets.language.detection import detect
from tickets.language.folding import fold
from tickets.language.order_ids import find_order_ids
from tickets.language.search_terms import _tokens


@pytest.fixture
def longest_run(monkeypatch):
    """The most combining marks in a row that the standard library has been given to sort."""
    real, given = unicodedata.normalize, []
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: given.append(text) or real(form, text)
    )

    def measure():
        marks = ("".join("m" if is_mark(c, real) else " " for c in text) for text in given)
        return max(len(run) for text in marks for run in re.findall("m*", text))

    return measure


def is_mark(character, normalize=unicodedata.normalize):
    return bool(unicodedata.combining(normalize("NFKD", character)[0]))


@pytest.mark.parametrize("read", [find_sums, find_order_ids, detect, fold, plain, _tokens])
@pytest.mark.parametrize("pair", ["\u0301\u0316", "\u05b1\u05b0", "\uff9e\u0316"])
def test_no_reader_sorts_a_long_run_of_marks(read, pair, longest_run):
    read("x" + pair * 1000)
    assert longest_run() <= 30


def test_every_mark_in_unicode_counts_towards_a_run(request):
    marks = [c for c in map(chr, range(sys.maxunicode + 1)) if is_mark(c)]
    longest_run = request.getfixturevalue("longest_run")
    normalised("NFKC", "".join(mark * 31 for mark in marks))
    assert longest_run() == 30


@given(st.sampled_from(["NFC", "NFKC", "NFKD"]), st.lists(st.text(max_size=29)).map(" ".join))
def test_other_text_is_normalised_as_usual(form, text):
    assert normalised(form, text) == unicodedata.normalize(form, text)
