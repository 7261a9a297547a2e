"""Telling a mailing list from a support address that is itself a group."""

import re
from collections.abc import Set

from tickets.integrations.mail.addresses import untagged
from tickets.integrations.mail.mime import Part

_NAMING = ("list-id", "list-post", "mailing-list")
_RELAYING = ("x-beenthere", "x-ms-exchange-group-expansion-loop")
_ADDRESS = re.compile(r"(?<![\w.+'=-])[\w.+'-]++@[\w.-]++")
_MAILTO = re.compile(r"mailto:([^>?,\s]+)")
_GROUP_HOSTS = re.compile(
    r"[@/](?:googlegroups\.com|groups\.google\.com|outlook\.office(365)?\.com)"
)


def is_list_mail(mail: Part, ours: Set[str]) -> bool:
    """Whether any list but our own group has marked the mail."""
    naming = [value for name in _NAMING for value in mail.values(name)]
    relaying = [value for name in _RELAYING for value in mail.values(name)]
    leaving = [value.lower() for value in mail.values("list-unsubscribe")]
    if not all(_names_us(value, ours) for value in naming):
        return True
    if naming or any(_names_us(value, ours) for value in relaying):
        # A newsletter that the group passed on may still have its own way to unsubscribe.
        return not all(_GROUP_HOSTS.search(value) or _leaves_us(value, ours) for value in leaving)
    if leaving and all(_leaves_us(value, ours) for value in leaving):
        return False
    return mail.keyword("precedence") == "list" or any(
        name.startswith("list-") for name in mail.headers
    )


def _names_us(value: str, ours: Set[str]) -> bool:
    value = value.lower()
    list_id = value.rpartition("<")[2].strip("> ")
    return any(list_id == address.replace("@", ".") for address in ours) or any(
        address in ours for address in _ADDRESS.findall(value)
    )


def _leaves_us(value: str, ours: Set[str]) -> bool:
    # Only a command to the group counts: newsletters put their recipient's address in links.
    for address in _MAILTO.findall(value):
        command = re.sub(r"-(?:request|leave|unsubscribe)@", "+@", address)
        if "+" in command and untagged(command) in ours:
            return True
    return False
