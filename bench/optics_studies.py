"""Prints the tables of docs/studies/optics.md, from `weft --json`."""

from functools import cache
from typing import Any

from studies import print_studies
from validation_studies import Table, Weft

GPUS = 1024
RACKS = GPUS // 8
MODELS = {
    "llama": "llama3-70b --batch 512 --sequence 8192 --tp 8 --pp 4 --interleave 5"
    " --sequence-parallel",
    "deepseek": "deepseek-v3 --batch 2048 --sequence 4096 --pp 16 --ep 64 --precision fp8"
    " --recompute selective",
}
SWITCHES = {"llama": [4, 8], "deepseek": [8, 16]}
DELTAS = ["1us", "10us", "100us", "1ms", "10ms", "25ms", "80ms"]
PACKET_FABRICS = {
    "rails": "--fabric rail",
    "fat tree, ECMP": "--fabric fat-tree",
    "fat tree, sprayed": "--fabric fat-tree --set network.routing=spray",
}


@cache
def step(weft: Weft, model: str, fabric: str) -> dict[str, Any]:
    command = f"train {MODELS[model]} --machine dgx-h200 --gpus {GPUS} --zero 1 {fabric}"
    return weft.result(*command.split())


def circuits(switches: int, delta: str) -> str:
    larger = f" --set ocs.switches={switches}" if switches > 8 else ""
    return f"--fabric ocs --switches {switches} --delta {delta}{larger}"


def against_rails(weft: Weft, model: str, fabric: str) -> str:
    time = step(weft, model, fabric)["step_ns"]
    rails = step(weft, model, PACKET_FABRICS["rails"])["step_ns"]
    return f"{time / 1e6:,.0f} ({100 * (time / rails - 1):+.1f}%)"


def fabrics(weft: Weft) -> Table:
    yield ["fabric", "electrical ports", "optical ports", "Llama-3 70B", "DeepSeek-V3"]
    for name, fabric in PACKET_FABRICS.items():
        ports = step(weft, "llama", fabric)["switch_ports"]
        yield [name, f"{ports:,}", "0", *(against_rails(weft, model, fabric) for model in MODELS)]
    for switches in [4, 8, 16]:
        fabric = circuits(switches, "25ms")
        # Each cable has a port on its rack's leaf, and one on an optical switch.
        optical = RACKS * switches
        yield [
            f"{switches} circuit switches, δ = 25 ms",
            f"{step(weft, 'llama', fabric)['switch_ports'] - optical:,}",
            f"{optical:,}",
            *(against_rails(weft, model, fabric) for model in MODELS),
        ]


def by_delta(weft: Weft, model: str) -> Table:
    yield ["δ", *(text for each in SWITCHES[model] for text in (f"{each} switches", "schedules"))]
    for delta in DELTAS:
        row = [delta.replace("us", " µs").replace("ms", " ms")]
        for switches in SWITCHES[model]:
            fabric = circuits(switches, delta)
            plays = step(weft, model, fabric)["ocs"]["plays"]
            row += [against_rails(weft, model, fabric), f"{plays:,}"]
        yield row


def solver(weft: Weft) -> Table:
    yield ["8 switches, δ = 1 µs", "solved", "replayed", "waiting for the solver, % of the step"]
    for model, name in zip(MODELS, ["Llama-3 70B", "DeepSeek-V3"], strict=True):
        result = step(weft, model, circuits(8, "1us"))
        share = result["circuits"]["solver_wait_ns"] / result["step_ns"]
        counts = [f"{result['ocs'][key]:,}" for key in ["schedules", "replays"]]
        yield [name, *counts, f"{100 * share:.3f}"]


STUDIES = {
    "fabrics": fabrics,
    "llama": lambda weft: by_delta(weft, "llama"),
    "deepseek": lambda weft: by_delta(weft, "deepseek"),
    "solver": solver,
}

if __name__ == "__main__":
    print_studies("./run studies optics", __doc__, STUDIES, Weft)
