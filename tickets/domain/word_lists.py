"""Word lists that ship as YAML files, beside the code that uses them."""

from pathlib import Path
from typing import Any

import yaml

# The base loaders keep every value as text, so that `no` and `on` stay words.
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def read_word_lists(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _LOADER)
