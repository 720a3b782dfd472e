"""Reads the list of proofs, proofs.toml. docs/develop/proofs.md describes its keys."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent


class ProofError(Exception):
    """A proof failed, or could not be run."""


@dataclass(frozen=True)
class Edit:
    """Replaces text that occurs once in an RTL file."""

    module: str
    old: str
    new: str
    breaks: str = ""  # for a planted fault, the assertion that must catch it

    def write_copy(self, folder: Path) -> None:
        """Edits the copy of the module in `folder`, which it first makes if there is none."""
        copy = folder / f"{self.module}.sv"
        sources = [copy] if copy.exists() else list(ROOT.glob(f"rtl/*/{copy.name}"))
        if len(sources) != 1:
            raise ProofError(f"rtl has no module {self.module}")
        text = sources[0].read_text()
        if text.count(self.old) != 1:
            raise ProofError(f"{copy.name} has '{self.old}' {text.count(self.old)} times, not once")
        copy.write_text(text.replace(self.old, self.new))


@dataclass(frozen=True)
class Proof:
    name: str
    harness: str
    faults: list[Edit]
    shrinks: list[Edit]
    parameters: dict[str, int] = field(default_factory=dict)
    depth: int = 0  # of a bounded proof, in cycles
    induction: int = 0  # the k of a proof by k-induction
    narrow: bool = False  # the harness has a parameter Narrow, which searches set
    simulate: bool = False  # covers and faults lie too deep for a solver
    quick: bool = False


def read_proofs() -> dict[str, Proof]:
    listed = tomllib.loads(Path(__file__).with_name("proofs.toml").read_text())
    shrinks = {name: Edit(**edit) for name, edit in listed["shrink"].items()}
    proofs = {}
    for name, keys in listed["proof"].items():
        keys["faults"] = [Edit(**edit) for edit in keys["faults"]]
        keys["shrinks"] = [shrinks[shrink] for shrink in keys.get("shrinks", [])]
        proofs[name] = Proof(name, **keys)
    return proofs
