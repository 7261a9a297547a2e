"""What the name of one of OpenAI's models says about the requests that it takes, on any host."""

import re


def gpt_version(name: str) -> tuple[int, int]:
    """(0, 0) for any other model."""
    found = re.search(r"\bgpt-(\d)(?:\.(\d+))?(?!\d)", name.lower())
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def is_reasoning_model(name: str) -> bool:
    """GPT-5 and later, and the o series."""
    return gpt_version(name) >= (5, 0) or bool(re.search(r"(?:^|/)o\d", name.lower()))
