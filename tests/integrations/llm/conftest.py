from contextlib import closing

import pytest

from testbed.providers import FakeProviders


@pytest.fixture
def providers(rig, monkeypatch):
    """The rig's script is played by whichever provider its config names."""
    with closing(FakeProviders(rig.model.decide)) as fake:
        for module in ("tickets.services", "tickets.cli.check"):
            monkeypatch.setattr(f"{module}.new_client", fake.client)
        yield fake
