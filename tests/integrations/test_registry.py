"""How the kinds of shop and helpdesk are found."""

import subprocess
import sys


def test_reading_the_config_loads_no_connector_or_sdk():
    code = "import sys, tickets.config.load; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "tickets.integrations.helpdesks.email.config" in loaded
    assert not loaded & {"aiohttp", "imapclient", "stripe"}
    ours = {name for name in loaded if name.startswith("tickets.")}
    assert not {name for name in ours if name.endswith((".connector", ".shop"))}
