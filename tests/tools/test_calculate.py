import contextlib
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tickets import Refusal
from tools.calculate import calculate


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("(28+4)*3-200/100*5", "86"),
        ("0.1+0.2", "0.3"),
        ("1/3*3", "1"),
        ("10^25", "1" + "0" * 25),
        ("1/10**8", "0.00000001"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2^-1", "0.5"),
        ("-0.0", "0"),
        ("2/3", "0.6666666667 (rounded to 10 decimal places)"),
        ("1/3000", "0.0003333333333 (rounded to 13 decimal places)"),
        ("（２８＋４）×３÷２＝", "48"),
        ("3 x $19.99 − $5", "54.97"),
        ("￥100 + 20元", "120"),
        ("80 * (1 - 15% - 5%)", "64"),
        ("15% of 200", "30"),
        ("200 + 200*15%", "230"),
        ("1,234.50 + 1,000,000", "1001234.5"),
        ("12²", "144"),
    ],
)
def test_sums_are_exact_however_they_are_typed(expression, result):
    assert calculate(expression) == result


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("1/(2-2)", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("1,234 + 1", 'comma in "1,234"'),
        ("12,50", 'comma in "12,50"'),
        ("200 + 15%", "percentage of"),
        ("10 % 3", "not remainder"),
        ("1 000", "operator is missing"),
        ("$5 + €5", "one currency"),
        ("(1+2", "brackets do not match"),
        ("1+2)", "brackets do not match"),
        ("", "number should be"),
        ("sqrt(4)", '"sqrt"'),
        ("1½", '"½"'),
        ("1.2.3", '"1.2.3"'),
        ("9^9^9", "exponent"),
        ("2^0.5", "whole number"),
        ("(99^50)^50", "digits"),
        ("(" * 99 + "1" + ")" * 99, "nested"),
        ("1+" * 300 + "1", "longer"),
    ],
)
def test_a_refusal_says_what_to_fix(expression, advice):
    with pytest.raises(Refusal, match=advice):
        calculate(expression)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(*[st.decimals(-9999, 9999, places=2)] * 3)
def test_amounts_agree_with_fractions(a, b, c):
    assert Fraction(calculate(f"{a} - {b} * {c}")) == Fraction(a) - Fraction(b) * Fraction(c)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("0199.,+-*/^%()$e ", max_size=12))
def test_anything_is_answered_or_refused(expression):
    with contextlib.suppress(Refusal):
        assert "E" not in calculate(expression)
