"""Everyday data handling: orders go through JSON and pickle, are indexed by word, and become compiled source."""

import ast
import json
import pickle
import random
import zlib
from typing import Any

Order = dict[str, Any]

ROUNDS = 12
ORDERS = 2500
COMPILED_ORDERS = 300

generator = random.Random(1)
vocabulary = ["".join(generator.choices("abcdefghijklmnop", k=generator.randint(2, 12))) for _ in range(2000)]


def make_order(number: int) -> Order:
    words = generator.choices(vocabulary, k=12)
    return {
        "number": number,
        "note": " ".join(words),
        "lines": [{"item": word, "price": len(word) * number, "tags": words[:2]} for word in words[: number % 6]],
    }


def index_by_word(orders: list[Order]) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for order in orders:
        for word in order["note"].upper().split():
            index.setdefault(word, []).append(order["number"])
    return index


def compile_orders(orders: list[Order]) -> tuple[str, ...]:
    source = "\n".join(f"def order_{order['number']}():\n    return {order!r}" for order in orders)
    names: tuple[str, ...] = compile(ast.parse(source), "orders", "exec").co_names
    return names


def main() -> None:
    text = json.dumps([make_order(number) for number in range(ORDERS)])
    crc = 0
    for _ in range(ROUNDS):
        orders = pickle.loads(pickle.dumps(json.loads(text)))
        orders.reverse()
        text = json.dumps(orders)
        summary = (text, sorted(index_by_word(orders).items()), compile_orders(orders[:COMPILED_ORDERS]))
        crc = zlib.crc32(repr(summary).encode(), crc)
    print(f"documents {crc:08x}")


main()
