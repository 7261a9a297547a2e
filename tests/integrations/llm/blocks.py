"""The providers' blocks, as docs/models.md gives them."""

import re

import yaml

from testbed.processes import ROOT

_PAGE = (ROOT / "docs" / "models.md").read_text()
BLOCKS = {
    title: yaml.safe_load(re.sub(r"\$\{\w+\}", "secret-value", block))["models"]["default"]
    for title, block in re.findall(r"(?s)### ([\w ]+)\n\n```yaml\n(.*?)```", _PAGE)
}


def use(rig, provider, kind=None, **changes):
    rig.settings["models"] = {"default": {**BLOCKS[provider], **changes}}
    rig.configure(kind)
