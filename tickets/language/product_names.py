"""The names of things on a bill that are not goods."""

import re

_TIP = re.compile(r"tip|gratuity|trinkgeld|pourboire|propina|小费", re.IGNORECASE)
_GIFT_CARD = re.compile(r"\be?gift[ _-]?(card|certificate|voucher)|礼品卡", re.IGNORECASE)


def names_tip(words: str) -> bool:
    return bool(_TIP.fullmatch(words))


def names_gift_card(words: str) -> bool:
    return bool(_GIFT_CARD.search(words))
