"""Prints the tables of docs/studies/models.md, from `weft --json`."""

from studies import print_studies
from validation_studies import Table, Weft, each

DECODE = "decode deepseek-v3 --machine gb200-nvl72 --gpus 32 --ep 32 --batch 1024 --precision fp8"
TLBS = {"8, 64": (8, 64), "32, 512": (32, 512), "32, 4,096": (32, 4096), "128, 4,096": (128, 4096)}
PAGES = ["4KiB", "2MiB", "1GiB"]


def token(weft: Weft, settings: str) -> str:
    sets = [word for setting in settings.split() for word in ("--set", setting)]
    result = weft.result(*DECODE.split(), "--tokens", 3, *sets)
    cost = result["translation_ns"]
    return f"{cost / 1000:.1f} ({100 * cost / result['token_ns'][-1]:.2f}%)"


def by_page(weft: Weft, settings: str) -> list[str]:
    return each(lambda page: token(weft, f"{settings} tables.page_size={page}"), PAGES)


def tlbs(weft: Weft) -> Table:
    yield ["L1 and L2 entries", *PAGES]
    for name, (first, second) in TLBS.items():
        yield [name, *by_page(weft, f"mmu.l1_entries={first} mmu.l2_entries={second}")]


def buffers(weft: Weft) -> Table:
    yield ["settings", *PAGES]
    for settings in ["buffers.pool=116", "tenants.pages=768"]:
        for warm in ["", " warm.kind=pretranslate"]:
            yield [f"`{settings}{warm}`", *by_page(weft, settings + warm)]
    yield ["`warm.kind=pretranslate`", *by_page(weft, "warm.kind=pretranslate")]


def lines(weft: Weft) -> Table:
    sizes = [(0, 0), (512, 0), (512, 4), (1024, 0), (1024, 4)]
    yield ["`mmu.line_pages`, `mmu.stream_lines`", "`fpga`", "`paper`"]

    def row(size: tuple[int, int]) -> list[str]:
        settings = f"mmu.line_pages={size[0]} mmu.stream_lines={size[1]} tables.page_size=4KiB"
        cells = [token(weft, f"config={config} {settings}") for config in ["fpga", "paper"]]
        return [f"{size[0]:,}, {size[1]}", *cells]

    yield from map(row, sizes)


def trivance(weft: Weft) -> Table:
    sizes = ["4KiB", "256KiB", "4MiB", "64MiB", "1GiB"]
    yield ["racks", "fabric", *sizes]

    def gain(racks: int, fabric: str, size: str) -> str:
        def time(*flags: str) -> float:
            command = f"collective allreduce --machine dgx-h100 --gpus {8 * racks} --size {size}"
            return float(weft.result(*command.split(), *fabric.split(), *flags)["time_ns"])

        forms = [time("--algorithm", f"rails-trivance-{form}") for form in ["latency", "bandwidth"]]
        return f"{time() / min(forms):.2f}"

    fabrics = {"rails": "", "fat tree, ECMP": "--fabric fat-tree"}
    for racks in [9, 27, 64, 243]:
        for name, fabric in fabrics.items():
            yield [str(racks), name, *(gain(racks, fabric, size) for size in sizes)]


STUDIES = {"tlbs": tlbs, "buffers": buffers, "lines": lines, "trivance": trivance}

if __name__ == "__main__":
    print_studies("./run studies models", __doc__, STUDIES, Weft)
