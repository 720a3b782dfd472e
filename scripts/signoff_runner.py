"""Runs the steps that the record lacks, a few at a time, and records each as it ends."""

import os
import re
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, takewhile, zip_longest
from pathlib import Path

from signoff_record import Check, Figures, Piece, Record

# Where the preparations work.
BUILD = "build"


@dataclass(frozen=True)
class Step:
    check: Check
    number: int
    digest: str
    first_seed: int


@dataclass(frozen=True)
class Task:
    name: str
    command: str
    folder: str
    step: Step | None = None  # None for a preparation

    @property
    def needs(self) -> set[str]:
        return set(self.step.check.preparations) if self.step else set()


def steps_left(check: Check, record: Record, retry: bool) -> list[Step]:
    """A step that failed keeps its seeds, so that no luck lets it pass."""
    status = record.status(check)
    ended = status.pieces if status.is_current else {}
    seed = next(iter(ended.values())).first_seed if ended else record.fresh_seed()
    return [
        Step(check, number, check.digest(), ended[number].first_seed if number in ended else seed)
        for number in range(len(check.steps))
        if number not in ended or (retry and not ended[number].passed)
    ]


def tasks_for(parts: Sequence[Sequence[Check]], record: Record, retry: bool) -> list[Task]:
    """Part by part. A part's checks take turns, so that a short run has tried each."""
    tasks: dict[str, Task] = {}
    for checks in parts:
        rounds = zip_longest(*(steps_left(check, record, retry) for check in checks))
        for step in filter(None, chain.from_iterable(rounds)):
            check = step.check
            for command in check.preparations:
                tasks.setdefault(command, Task(command, command, BUILD))
            name = f"{check.name} {step.number + 1} of {len(check.steps)}"
            command = check.command(step.number, step.first_seed)
            tasks.setdefault(name, Task(name, command, check.folder, step))
    return list(tasks.values())


def figures_in(output: str, patterns: dict[str, str]) -> Figures:
    """All of them, or none."""
    figures: Figures = {}
    for name, pattern in patterns.items():
        found = [text.replace(",", "") for text in re.findall(pattern, output, re.MULTILINE)]
        if not found:
            return {}
        figures[name] = sum(int(text) if text.isdigit() else float(text) for text in found)
    return figures


class Runner:
    def __init__(self, record: Record, logs: Path, after_each: Callable[[], object]) -> None:
        self.record = record
        self.logs = logs
        self.after_each = after_each
        self.waiting: list[Task] = []
        self.running: dict[int, Task] = {}  # by process
        self.prepared: set[str] = set()

    def run(self, tasks: list[Task], jobs: int) -> None:
        """An exception, such as that of an interruption, ends what runs and records none of it."""
        self.waiting = list(tasks)
        try:
            while self.waiting or self.running:
                while len(self.running) < jobs and (task := self.next_task()):
                    self.start(task)
                process, status, usage = os.wait4(-1, 0)
                self.finish(self.running.pop(process), status == 0, usage.ru_utime + usage.ru_stime)
        finally:
            for process in self.running:
                with suppress(ProcessLookupError):  # It may have just ended.
                    os.killpg(process, signal.SIGTERM)

    def next_task(self) -> Task | None:
        """Nothing overtakes a piece that waits for its build, which has all cores."""
        taken = {task.folder for task in self.running.values()} - {""}
        ready = takewhile(lambda task: task.needs <= self.prepared, self.waiting)
        return next((task for task in ready if task.folder not in taken), None)

    def log_of(self, task: Task) -> Path:
        return self.logs / (re.sub(r"\W+", "-", task.name).strip("-")[:100] + ".log")

    def start(self, task: Task) -> None:
        self.waiting.remove(task)
        with self.log_of(task).open("w") as log:
            streams = [
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                *((os.POSIX_SPAWN_DUP2, log.fileno(), stream) for stream in (1, 2)),
            ]
            shell = ["sh", "-c", task.command]
            process = os.posix_spawnp("sh", shell, os.environ, file_actions=streams, setpgroup=0)
        self.running[process] = task

    def finish(self, task: Task, succeeded: bool, seconds: float) -> None:
        log = self.log_of(task)
        outcome = "done" if succeeded else f"FAILED; see {log}"
        if (step := task.step) is None:
            if succeeded:
                self.prepared.add(task.command)
            else:
                self.waiting = [other for other in self.waiting if task.command not in other.needs]
        elif step.check.digest() != step.digest:
            outcome = "not recorded, since its sources have changed"
            self.waiting = [t for t in self.waiting if not t.step or t.step.check is not step.check]
        else:
            figures = figures_in(log.read_text(errors="replace"), step.check.figures)
            passed = succeeded and len(figures) == len(step.check.figures)
            if succeeded and not passed:
                outcome = f"FAILED, since it gave no figures; see {log}"
            self.record.add(
                Piece(
                    ended=datetime.now(UTC).isoformat(timespec="milliseconds"),
                    check=step.check.name,
                    step=step.number,
                    passed=passed,
                    digest=step.digest,
                    first_seed=step.first_seed,
                    command=task.command,
                    processor_seconds=round(seconds),
                    figures=figures,
                )
            )
            self.after_each()
        print(f"{seconds:6.0f} s  {task.name}: {outcome}", flush=True)
