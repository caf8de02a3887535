"""SQLite in memory: inserts, an index, and queries that are each prepared afresh. Its heap calls make a trace."""

import sqlite3
import zlib

ROWS = 20_000
QUERIES = 3000
GROUPS = 997

database = sqlite3.connect(":memory:")
database.execute("CREATE TABLE items (id INTEGER PRIMARY KEY, kind INTEGER, name TEXT)")
database.executemany("INSERT INTO items VALUES (?, ?, ?)", ((i, i % GROUPS, "n" * (i % 90)) for i in range(ROWS)))
database.execute("CREATE INDEX by_kind ON items (kind)")
crc = 0
for i in range(QUERIES):
    database.execute(f"UPDATE items SET name = name || '{i}' WHERE id = {i * 7 % ROWS}")
    query = f"SELECT length(name), group_concat(upper(name)) FROM items WHERE kind = {i % GROUPS} GROUP BY 1"
    crc = zlib.crc32(repr(database.execute(query).fetchall()).encode(), crc)
print(f"database {crc:08x}")
