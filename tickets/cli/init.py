"""`deskhand init`."""

import shutil
from pathlib import Path

from tickets.config.environment import BUNDLED, BUNDLED_CONFIG
from tickets.domain.errors import InputError


def write_starter(folder: Path) -> None:
    config, tool = folder / "agents_config", folder / "tools" / "days_since_delivery.py"
    if taken := next((path for path in (config, tool) if path.exists()), None):
        raise InputError(f"{taken}: already exists, and init overwrites nothing")
    try:
        shutil.copytree(BUNDLED_CONFIG, config, copy_function=shutil.copyfile)
        tool.parent.mkdir(exist_ok=True)
        shutil.copyfile(BUNDLED / "tools" / "_example.py", tool)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error}") from None
    enter = "" if folder.resolve() == Path.cwd() else f"  cd {folder}\n"
    print(
        f"Wrote {config}/ and {tool}. Next:\n{enter}"
        "  deskhand check\n"
        "  deskhand run agents_config/tickets.csv"
    )
