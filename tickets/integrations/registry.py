"""Finding the kinds of shop and helpdesk. Each is a folder whose config.py declares its keys.

Only config.py is imported here. Its `connect` imports the rest, so that a large SDK is loaded only
where a config asks for it. docs/extending.md shows how to add a kind.
"""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import BeforeValidator, Field

from tickets.integrations import helpdesks, shops
from tickets.integrations.helpdesks.base import HelpdeskConfig
from tickets.integrations.shops.base import ShopConfig


def _any_kind(package: ModuleType, base: type) -> Any:
    """The union of `base`'s subclasses in the package's folders, told apart by the key `kind`."""
    for folder in pkgutil.iter_modules(package.__path__):
        if folder.ispkg:
            import_module(f"{package.__name__}.{folder.name}.config")
    return Annotated[Union[*base.__subclasses__()], Field(discriminator="kind")]


def _file_by_default(shop: Any) -> Any:
    return {"kind": "file", **shop} if isinstance(shop, dict) else shop


if TYPE_CHECKING:
    AnyHelpdesk = HelpdeskConfig
    AnyShop = ShopConfig
else:
    AnyHelpdesk = _any_kind(helpdesks, HelpdeskConfig)
    AnyShop = Annotated[_any_kind(shops, ShopConfig), BeforeValidator(_file_by_default)]
