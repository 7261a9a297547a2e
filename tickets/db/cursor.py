"""psycopg describes each column of every result anew, which costs more than reading its row."""

from typing import Any

import psycopg

_described: dict[object, list[psycopg.Column] | None] = {}


class Cursor(psycopg.Cursor[Any]):
    @property
    def description(self) -> list[psycopg.Column] | None:
        if not (result := self.pgresult) or not (columns := range(result.nfields)):
            return super().description
        shape = (*map(result.fname, columns), *map(result.ftype, columns))
        if shape not in _described:
            _described[shape] = super().description
        return _described[shape]
