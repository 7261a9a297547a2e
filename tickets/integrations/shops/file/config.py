"""The keys of the kind `file`."""

from pathlib import Path
from typing import Literal

import httpx2

from tickets.integrations.shops.base import Shop, ShopConfig


class FileShopConfig(ShopConfig):
    pays = False
    allows_payments = True

    kind: Literal["file"] = "file"
    path: Path | None = None

    def connect(self, client: httpx2.AsyncClient, folder: Path) -> Shop:
        from tickets.integrations.shops.file.shop import FileShop

        if self.path:
            return FileShop(folder / self.path.expanduser())
        usual = (folder / f"orders.{suffix}" for suffix in ("jsonl", "csv", "json"))
        return FileShop(next((path for path in usual if path.exists()), None))
