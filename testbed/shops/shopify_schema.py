"""Shopify's own schemas, as `scripts/shopify-schema` fetched them, and what a query costs."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any

from graphql import (
    FieldNode,
    GraphQLObjectType,
    GraphQLSchema,
    IntValueNode,
    SelectionSetNode,
    build_client_schema,
    get_named_type,
)

from testbed.servers import Missing

_FOLDER = Path(__file__).parents[2] / ".shopify-schema"


def versions() -> list[str]:
    """Oldest first."""
    if not (_FOLDER / "fetched").exists():
        raise Missing("needs Shopify's schema: install npm, then run `scripts/shopify-schema`")
    names = (path.name for path in _FOLDER.glob("admin_*.json.gz"))
    return sorted(name.removeprefix("admin_").removesuffix(".json.gz") for name in names)


@cache
def schema(version: str) -> GraphQLSchema:
    with gzip.open(_FOLDER / f"admin_{version}.json.gz") as file:
        return build_client_schema(json.load(file)["data"], assume_valid=True)


def cost(selection: SelectionSetNode | None, parent: Any) -> int:
    """An object costs a point, and a connection two and its nodes as often as it asks."""
    points = 0
    for field in selection.selections if selection else ():
        assert isinstance(field, FieldNode)
        kind = get_named_type(parent.fields[field.name.value].type)
        if not isinstance(kind, GraphQLObjectType) or kind.name == "PageInfo":
            continue
        inner = cost(field.selection_set, kind)
        if kind.name.endswith("Connection"):
            first = next(a.value for a in field.arguments or () if a.name.value == "first")
            assert isinstance(first, IntValueNode)
            points += 2 + int(first.value) * inner
        else:
            points += 1 + inner
    return points
