"""Seeded graphs of vector maths that every tool can build.

Every value is a vector of three, and a node's inputs are the indices of earlier nodes. Every node reaches the last,
none repeats another, and none has only constant inputs, so that no tool can leave any out.
"""

import itertools
import json
import math
import random
from typing import NotRequired, TypedDict

Interval = tuple[float, float]

INPUT_COUNTS = dict(add=2, subtract=2, multiply=2, min=2, max=2, abs=1, sin=1, fract=1, normalize=1, dot=2, mix=3)
# No value is larger, for positions within 2 of the origin.
LARGEST = 8


class Node(TypedDict):
    op: str
    inputs: list[int]
    # Of a `constant` or a `uniform`.
    value: NotRequired[list[float]]


def product(a: Interval, b: Interval) -> Interval:
    corners = [x * y for x in a for y in b]
    return min(corners), max(corners)


def interval_of(op: str, inputs: list[Interval]) -> Interval | None:
    """The least and the most that a component can be. None if it might not be finite."""
    match op, inputs:
        case "add", [a, b]:
            return a[0] + b[0], a[1] + b[1]
        case "subtract", [a, b]:
            return a[0] - b[1], a[1] - b[0]
        case "multiply", [a, b]:
            return product(a, b)
        case "min", [a, b]:
            return min(a[0], b[0]), min(a[1], b[1])
        case "max", [a, b]:
            return max(a[0], b[0]), max(a[1], b[1])
        case "abs", [a]:
            return max(a[0], -a[1], 0), max(-a[0], a[1])
        case "sin", _:
            return -1, 1
        case "fract", _:
            return 0, 1
        case "dot", [a, b]:
            return product(product(a, b), (3, 3))
        case "mix", [a, b, t]:
            return interval_of("add", [product(a, (1 - t[1], 1 - t[0])), product(b, t)])
        case "normalize", [a] if a[0] > 0.05:
            return 0, 1
        case "normalize", [a] if a[1] < -0.05:
            return -1, 0
    return None


def generate(count: int, seed: int, shape: str) -> list[Node]:
    """A `deep` graph is three strands that reuse recent results. A `wide` one is many that use each result once."""
    rng = random.Random(seed)
    nodes = [Node(op="position", inputs=[]), Node(op="normal", inputs=[])]
    intervals: list[Interval] = [(-2, 2), (-1, 1)]
    for op in ("uniform", "constant") * 3:
        value = [round(rng.uniform(0.1, 0.9), 3) for _ in range(3)]
        nodes.append(Node(op=op, inputs=[], value=value))
        intervals.append((min(value), max(value)))
    sources = len(nodes)
    width = 3 if shape == "deep" else math.isqrt(count)
    strands: list[int] = []
    seen = set()

    def pick() -> int:
        if shape == "wide" or len(nodes) == sources or rng.random() < 0.25:
            return rng.randrange(sources)
        return max(sources, len(nodes) - 1 - int(rng.expovariate(1 / 6)))

    while left := sources + count - len(nodes):
        # A node goes on from the oldest strand, and the last nodes join the strands.
        taken = 2 if len(strands) > left else int(len(strands) >= min(width, left))
        op = rng.choice(list(INPUT_COUNTS))
        inputs = strands[:taken] + [pick() for _ in range(INPUT_COUNTS[op] - taken)]
        key = (op, *sorted(inputs))
        if not len(set(inputs)) == len(inputs) == INPUT_COUNTS[op] or key in seen:
            continue
        interval = interval_of(op, [intervals[index] for index in inputs])
        if interval is None or max(map(abs, interval)) > LARGEST or all("value" in nodes[index] for index in inputs):
            continue
        seen.add(key)
        strands = [index for index in strands if index not in inputs] + [len(nodes)]
        nodes.append(Node(op=op, inputs=inputs))
        intervals.append(interval)
    return nodes


def as_ron(nodes: list[Node]) -> str:
    """The graph as a file of Fogwire's."""

    def source(index: int) -> str:
        node = nodes[index]
        if node["op"] == "uniform":
            return f'Param("u{index}")'
        return f"Vec3{tuple(node['value'])}" if "value" in node else f'Wire("n{index}")'

    params, entries = [], []
    for index, node in enumerate(nodes):
        if node["op"] == "uniform":
            params.append(f'"u{index}": (value: Vec3{tuple(node["value"])})')
        elif "value" not in node:
            ports = "x" if len(node["inputs"]) == 1 else "abt"
            inputs = ", ".join(f'"{port}": {source(read)}' for port, read in zip(ports, node["inputs"]))
            entries.append(f'"n{index}": (op: {json.dumps(node["op"])}, inputs: {{{inputs}}})')
    output = f'"out": (op: "output", inputs: {{"color": {source(len(nodes) - 1)}}})'
    lines = ",\n".join(itertools.chain(entries, [output]))
    return f"(version: 1, params: {{{', '.join(params)}}}, nodes: {{\n{lines}\n}})\n"
