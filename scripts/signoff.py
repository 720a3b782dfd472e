"""Runs the long checks in small pieces, and writes their status into docs/develop/signoff.md.

Each piece that ends is added to tb/signoff.jsonl, and is not run again until its sources change.
So you may interrupt this, commit that file, and go on later or on another machine.
"""

import argparse
import fcntl
import os
import signal
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import signoff_docs
from signoff_checks import all_checks
from signoff_record import Check, Record, State, Status
from signoff_runner import Runner, tasks_for
from variant import ROOT, FlowError, exit_status, positive

RECORD = Path("tb/signoff.jsonl")
DOCS = Path("docs")
LOGS = Path("build/signoff")
INTERRUPTED = 130


def parse(words: Sequence[str], checks: list[Check]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run signoff",
        description=__doc__,
        epilog=f"checks: {', '.join(check.name for check in checks)}",
    )
    parts = list(dict.fromkeys(check.name.partition("/")[0] for check in checks))
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        default=parts,
        help=f"a check, or the start of its name up to a slash; default: {' '.join(parts)}",
    )
    cores = len(os.sched_getaffinity(0))
    parser.add_argument("--jobs", type=positive, default=cores, help="default: all cores")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--retry", action="store_true", help="also repeat the pieces that failed")
    mode.add_argument("--table", action="store_true", help="only rewrite the docs from the record")
    mode.add_argument("--check", action="store_true", help="only fail if they need rewriting")
    arguments = parser.parse_intermixed_args(words)
    for part in arguments.parts:
        if not any(check.is_in(part) for check in checks):
            parser.error(f"there is no part '{part}'; allowed: {', '.join(parts)}, or see --help")
    return arguments


def sign_off(arguments: argparse.Namespace, checks: list[Check]) -> bool:
    record = Record(RECORD)

    def statuses() -> list[Status]:
        return [record.status(check) for check in checks]

    if arguments.check:
        if stale := list(signoff_docs.changes(DOCS, statuses())):
            raise FlowError(
                f"{stale[0]} is behind the record or the sources; ./run signoff --table"
            )
        return True
    signoff_docs.write(DOCS, statuses())
    if arguments.table:
        return True

    LOGS.mkdir(parents=True, exist_ok=True)
    parts = [[check for check in checks if check.is_in(part)] for part in arguments.parts]
    with (LOGS / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FlowError("another sign-off runs in this checkout") from None
        tasks = tasks_for(parts, record, arguments.retry)
        print(f"{sum(task.step is not None for task in tasks)} pieces to run", flush=True)
        Runner(record, LOGS, lambda: signoff_docs.write(DOCS, statuses())).run(
            tasks, arguments.jobs
        )
    signoff_docs.write(DOCS, statuses())

    states = {check.name: record.status(check).state for part in parts for check in part}
    for name, state in states.items():
        if state != State.PASSED:
            print(f"{name}: {state}")
    print(", ".join(f"{count} {state}" for state, count in Counter(states.values()).items()))
    return set(states.values()) == {State.PASSED}


def main(words: Sequence[str], root: Path, checks: list[Check]) -> int:
    arguments = parse(words, checks)
    os.chdir(root)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    try:
        return exit_status("signoff", lambda: sign_off(arguments, checks))
    except KeyboardInterrupt:
        print("signoff: interrupted; the same command goes on from here", file=sys.stderr)
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], ROOT, all_checks()))
