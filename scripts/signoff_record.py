"""What a check of the sign-off is, and the record of its pieces that have ended."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from variant import FlowError

# No test and no page of the manual uses a seed this large.
FIRST_SEED = 1_000_000
SEEDS_OF_A_STEP = 1_000
SEEDS_OF_A_CHECK = 100 * SEEDS_OF_A_STEP

Figures = dict[str, float]


@dataclass(frozen=True)
class Check:
    """A row of the status table. Each step is a shell command, run from the top of the checkout.

    In a step, SEED is the first of its own fresh seeds, and SHARED is one for all of the steps.
    """

    name: str  # such as soak/mmu/tiny
    steps: Sequence[str]
    sources: Collection[Path]  # a change to one of these voids its pieces
    settings: str = ""  # and so does a change to this
    # Each pattern's group is a number. It must be in a step's output, and is summed over all.
    figures: dict[str, str] = field(default_factory=dict)
    shown: Callable[[Figures], str] = lambda _: ""
    goal: Callable[[Figures], bool] = lambda _: True  # for the sums, once all steps have ended
    cells: Callable[[Figures], list[str]] | None = None  # for its row in another table of the docs
    preparations: Sequence[str] = ()  # commands that install and build, once for all checks
    folder: str = ""  # where it works; pieces that name the same one take turns

    def is_in(self, part: str) -> bool:
        return f"{self.name}/".startswith(f"{part}/")

    def command(self, step: int, first_seed: int) -> str:
        own = first_seed + step * SEEDS_OF_A_STEP
        return self.steps[step].replace("=SEED", f"={own}").replace("=SHARED", f"={first_seed}")

    def digest(self) -> str:
        """A source that is missing counts too, so a checkout may change under a run."""
        whole = hashlib.sha256(self.settings.encode())
        for file in sorted(set(self.sources), key=str):
            whole.update(hashlib.sha256(file.read_bytes() if file.is_file() else b"").digest())
        return whole.hexdigest()[:16]


@dataclass(frozen=True)
class Piece:
    """A step that has ended: one line of the record."""

    ended: str
    check: str
    step: int
    passed: bool
    digest: str
    first_seed: int
    command: str
    processor_seconds: int
    figures: Figures


class State(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    PARTLY_DONE = "partly done"
    OUT_OF_DATE = "out of date"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Status:
    check: Check
    pieces: dict[int, Piece]  # by step
    is_current: bool  # they are of the present sources

    @property
    def figures(self) -> Figures:
        sums: Figures = defaultdict(int)
        for piece in self.pieces.values():
            for name, value in piece.figures.items():
                sums[name] += value
        return dict(sums)

    @property
    def is_measured(self) -> bool:
        """Every step has ended, and has given its figures."""
        return len(self.pieces) == len(self.check.steps) and all(
            piece.passed or piece.figures for piece in self.pieces.values()
        )

    @property
    def has_failed(self) -> bool:
        if not all(piece.passed for piece in self.pieces.values()):
            return True
        return self.is_measured and not self.check.goal(self.figures)

    @property
    def state(self) -> State:
        if not self.is_current:
            return State.OUT_OF_DATE if self.pieces else State.NOT_RUN
        if self.has_failed:
            return State.FAILED
        return State.PASSED if self.is_measured else State.PARTLY_DONE


class Record:
    """Lines are only added, and their order is of no account, so two records merge as a union."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.pieces: list[Piece] = []
        for number, line in enumerate(file.read_text().splitlines(), 1):
            try:
                self.pieces.append(Piece(**json.loads(line)))
            except (ValueError, TypeError):
                raise FlowError(f"{file}:{number}: this line is no piece; delete it") from None
        self.pieces.sort(key=lambda piece: piece.ended)
        self.last_seed = max([FIRST_SEED, *(piece.first_seed for piece in self.pieces)])

    def add(self, piece: Piece) -> None:
        with self.file.open("a") as output:
            output.write(json.dumps(asdict(piece)) + "\n")
        self.pieces.append(piece)

    def status(self, check: Check) -> Status:
        """Of the present sources, or else of the last that were checked."""
        own = [
            piece
            for piece in self.pieces
            if piece.check == check.name
            and piece.step < len(check.steps)
            and piece.command == check.command(piece.step, piece.first_seed)
        ]
        present = check.digest()
        is_current = any(piece.digest == present for piece in own)
        digest = own[-1].digest if own and not is_current else present
        own = [piece for piece in own if piece.digest == digest]
        # Two machines may have begun it with different seeds. One's pass hides no failure of the
        # other's, and steps that share a seed go together only if it is the same.
        last = {(piece.step, piece.first_seed): piece for piece in own}.values()
        shares_a_seed = any("=SHARED" in step for step in check.steps)
        kept = [p for p in last if not shares_a_seed or p.first_seed == own[0].first_seed]
        kept.sort(key=lambda piece: not piece.passed)
        return Status(check, {piece.step: piece for piece in kept}, is_current)

    def fresh_seed(self) -> int:
        self.last_seed += SEEDS_OF_A_CHECK
        return self.last_seed
