#!/usr/bin/env python3
"""Writes examples/trace: one training step of a pipeline with two stages, each on two GPUs.

    python3 examples/make_trace.py FOLDER && weft replay FOLDER

Change `step` to describe a workload of your own. docs/reference/traces.md explains the nodes.
"""

import json
import sys
from pathlib import Path

METADATA, COMPUTE, SEND, RECEIVE, COLLECTIVE = 1, 4, 5, 6, 7  # A node's type.
ALL_REDUCE, BARRIER = 0, 9  # A collective's comm_type.
KIB = 1024


def step(rank: int) -> "Trace":
    """Ranks 0 and 1 are the first stage, and ranks 2 and 3 the second."""
    trace = Trace()
    first = rank < 2
    peer = rank + 2 if first else rank - 2

    # The GPUs of a stage form a process group, declared as PyTorch does it.
    stage = "first stage" if first else "second stage"
    groups = [{"pg_name": stage, "ranks": [0, 1] if first else [2, 3]}]
    trace.add("## process_group:init ##", METADATA, inputs=json.dumps(groups))

    # Activations go down the pipeline, and their gradients come back.
    if first:
        last = trace.add("forward", COMPUTE, micros=20)
        last = trace.add("activations", SEND, [last], comm_dst=peer, comm_size=128 * KIB)
        last = trace.add("gradients", RECEIVE, [last], comm_src=peer, comm_size=128 * KIB)
    else:
        last = trace.add("activations", RECEIVE, comm_src=peer, comm_size=128 * KIB)
        last = trace.add("forward", COMPUTE, [last], micros=20)

    # A layer's all-reduce depends only on that layer, so it overlaps the next layer's work.
    awaited = []
    for layer in (2, 1):
        last = trace.add(f"backward {layer}", COMPUTE, [last], micros=15)
        terms = {"comm_type": ALL_REDUCE, "comm_size": 256 * KIB}
        awaited.append(trace.add(f"sum {layer}", COLLECTIVE, [last], pg_name=stage, **terms))
    if not first:
        awaited.append(trace.add("gradients", SEND, [last], comm_dst=peer, comm_size=128 * KIB))

    # A collective without a pg_name is of all ranks.
    last = trace.add("update", COMPUTE, awaited, micros=5)
    trace.add("end of step", COLLECTIVE, [last], comm_type=BARRIER)
    return trace


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def field(number: int, value: int | str | bytes) -> bytes:
    """One field of a protobuf message."""
    if isinstance(value, int):
        return varint(number * 8) + varint(value)
    content = value.encode() if isinstance(value, str) else value
    return varint(number * 8 + 2) + varint(len(content)) + content


class Trace:
    """One rank's file: a metadata message and then the nodes, each after its length."""

    def __init__(self) -> None:
        self.messages = [field(1, "0.0.4")]

    def add(
        self, name: str, kind: int, after: list[int] | None = None, /, **details: int | str
    ) -> int:
        """Returns the node's id. All details but `micros` and `inputs` become attributes."""
        node_id = len(self.messages)
        node = field(1, node_id) + field(2, name) + field(3, kind)
        node += b"".join(field(5, awaited) for awaited in after or [])
        for key, value in details.items():
            if key == "micros":
                node += field(7, value)
            elif key == "inputs":
                node += field(8, field(1, value))
            else:
                node += field(10, field(1, key) + field(9 if isinstance(value, int) else 29, value))
        self.messages.append(node)
        return node_id

    def save(self, path: Path) -> None:
        path.write_bytes(b"".join(varint(len(message)) + message for message in self.messages))


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for rank in range(4):
        step(rank).save(folder / f"step.{rank}.et")


if __name__ == "__main__":
    main()
