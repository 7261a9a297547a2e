"""Exact arithmetic, so that a model never does a customer's sums in its head.

simpleeval is not used. It reads Python, where 15% is a syntax error, 10 % 3 is a remainder and
0.1 + 0.2 is 0.30000000000000004.
"""

import re
import unicodedata
from collections import deque
from decimal import ROUND_HALF_UP, Context, Decimal, Inexact
from fractions import Fraction

from tickets import Refusal, tool

LONGEST = 500
DEEPEST = 30
MOST_DIGITS = 100
PLACES = 10

# Not NFKC, which would turn 2² into 22.
_SIGNS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("×✕✖⋅∗xXｘＸ", "*")
    | dict.fromkeys("÷∕", "/")
    | dict.fromkeys("−–", "-")
    | dict.fromkeys("[{【［", "(")
    | dict.fromkeys("]}】］", ")")
    | {"²": "^2 ", "³": "^3 ", "￥": "¥", "元": "¥", "￡": "£"}
)
_TOKEN = re.compile(r"[0-9.][0-9.,]*|\*\*|[^\W\d]+|\S")
_NUMBER = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+\.[0-9]+|(?:,[0-9]{3}){2,})")
_ALLOWED = "Use only numbers, + - * / ^ %, and brackets."


@tool
def calculate(expression: str) -> str:
    """Work out a sum exactly. Use it for any total, difference, share or percentage.

    Args:
        expression: Numbers with + - * / ^ % and brackets, such as (59.90 + 12) * (1 - 15%).
    """
    tokens = _tokens(expression)
    value = _sum(tokens, 0)
    _close(tokens, "")
    return _written(value)


def _tokens(expression: str) -> deque[str]:
    """The expression's numbers and signs, then "" for its end."""
    if len(expression) > LONGEST:
        raise Refusal(f"The expression is longer than {LONGEST} characters. Work it out in parts.")
    found = _TOKEN.findall(re.sub(r"=\s*\??\s*$", "", expression.translate(_SIGNS)))
    currencies = {token for token in found if unicodedata.category(token[0]) == "Sc"}
    if len(currencies) > 1:
        raise Refusal(f"It mixes {' and '.join(sorted(currencies))}. Use one currency.")
    return deque([*(token for token in found if token not in currencies), ""])


def _sum(tokens: deque[str], depth: int) -> Fraction:
    value, is_share = _product(tokens, depth)
    while tokens[0] in ("+", "-"):
        sign = tokens.popleft()
        other, other_is_share = _product(tokens, depth)
        # A till reads 200 + 15% as 230, and a spreadsheet as 200.15. Both agree on 1 + 15%.
        is_share = is_share or value == 1
        if other_is_share and not is_share:
            raise Refusal(
                f"A percentage after {sign} is ambiguous. Say what it is a percentage of, "
                f"as in 200 * (1 {sign} 15%)."
            )
        value = _bounded(value + other if sign == "+" else value - other)
    return value


def _product(tokens: deque[str], depth: int) -> tuple[Fraction, bool]:
    """The value, and whether it is a percentage standing alone."""
    value, is_share = _factor(tokens, depth)
    while tokens[0] in ("*", "/", "of"):
        sign = tokens.popleft()
        other, _ = _factor(tokens, depth)
        if sign == "/" and not other:
            raise Refusal("It divides by zero. Check the divisor.")
        value, is_share = _bounded(value / other if sign == "/" else value * other), False
    return value, is_share


def _factor(tokens: deque[str], depth: int) -> tuple[Fraction, bool]:
    if depth > DEEPEST:
        raise Refusal(f"It is nested more than {DEEPEST} deep. Work it out in parts.")
    token = tokens.popleft()
    if token in ("+", "-"):
        value, is_share = _factor(tokens, depth + 1)
        return -value if token == "-" else value, is_share
    if token == "(":
        value = _sum(tokens, depth + 1)
        _close(tokens, ")")
    else:
        value = _number(token)
    if is_share := tokens[0] == "%":
        tokens.popleft()
        value /= 100
    if tokens[0] in ("^", "**"):
        tokens.popleft()
        return _power(value, _factor(tokens, depth + 1)[0]), False
    return value, is_share


def _number(token: str) -> Fraction:
    if _NUMBER.fullmatch(token) or _GROUPED.fullmatch(token):
        return _bounded(Fraction(Decimal(token.replace(",", ""))))
    if "," in token:
        raise Refusal(
            f'The comma in "{token}" is ambiguous. Write numbers with no commas, and a point for '
            "decimals, as in 1234.5."
        )
    where = f'Found "{token}"' if token else "The expression ends"
    raise Refusal(f"{where} where a number should be. {_ALLOWED}")


def _close(tokens: deque[str], wanted: str) -> None:
    token = tokens.popleft()
    if token == wanted:
        return
    if token in ("", ")"):
        raise Refusal("The brackets do not match. Close each one that is opened.")
    if token == "(" or _NUMBER.fullmatch(token):
        raise Refusal(
            f'An operator is missing before "{token}". Write * to multiply, and no spaces inside '
            "a number. % means per cent, not remainder."
        )
    raise Refusal(f'"{token}" is not understood. {_ALLOWED}')


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) > MOST_DIGITS:
        raise Refusal(f"An exponent must be a whole number from -{MOST_DIGITS} to {MOST_DIGITS}.")
    if not base and exponent <= 0:
        raise Refusal("Zero to that power divides by zero. Check the exponent.")
    return _bounded(base**exponent.numerator)


def _bounded(value: Fraction) -> Fraction:
    # Compound interest needs far more digits after the point than any amount has before it.
    size = abs(value)
    if size >= 10**MOST_DIGITS or 0 < size * 10**MOST_DIGITS < 1 or value.denominator > 10**1000:
        raise Refusal(f"A number needs more than {MOST_DIGITS} digits. Use shorter numbers.")
    return value


def _written(value: Fraction) -> str:
    context = Context(prec=2 * MOST_DIGITS, rounding=ROUND_HALF_UP)
    result = context.divide(value.numerator, value.denominator)
    if not context.flags[Inexact]:
        return f"{result:f}"
    # A small result keeps its leading digits, and is never shown as zero.
    places = max(PLACES, PLACES - 1 - result.adjusted())
    rounded = context.quantize(result, Decimal(f"1e-{places}"))
    return f"{rounded:f} (rounded to {places} decimal places)"
