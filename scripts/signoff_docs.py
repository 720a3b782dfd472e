"""Writes what the record says into the docs: the status table, and the lines that name checks.

A line that ends in `<!-- until PART... -->` holds an earlier figure, and goes once the sign-off has
measured those parts. A table's row that ends in `<!-- CHECK -->` gets that check's last cells.
"""

import re
from pathlib import Path

from signoff_record import State, Status
from variant import FlowError

HEADER = "| check | state | pieces | processor | last piece | measured |\n" + "|---" * 6 + "|\n"
TABLE = re.compile(rf"^{re.escape(HEADER)}(\|.*\n)*", re.MULTILINE)
EARLIER = re.compile(r"^.*<!-- until (.*) -->.*\n", re.MULTILINE)
ROW = re.compile(r"^(\|.*) <!-- (\S+) --> \|$", re.MULTILINE)


def state_of(status: Status) -> str:
    if status.state == State.OUT_OF_DATE and status.has_failed:
        return f"{status.state}; had **failed**"
    return f"**{status.state}**" if status.state == State.FAILED else status.state


def row_of(status: Status) -> str:
    check, pieces = status.check, status.pieces.values()
    minutes = sum(piece.processor_seconds for piece in pieces) / 60
    cells = [
        f"`{check.name}`",
        state_of(status),
        f"{len(pieces)} of {len(check.steps)}",
        f"{minutes:.1f} min" if pieces else "",
        max((piece.ended[:10] for piece in pieces), default=""),
        check.shown(status.figures) if status.figures else "",
    ]
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells) + "\n"


def rewritten(page: str, statuses: list[Status]) -> str:
    def named(part: str) -> list[Status]:
        if found := [status for status in statuses if status.check.is_in(part)]:
            return found
        raise FlowError(f"the docs name '{part}', which is no check of the sign-off")

    def earlier(line: re.Match[str]) -> str:
        replacing = [status for part in line[1].split() for status in named(part)]
        return "" if all(status.is_measured for status in replacing) else line[0]

    def row(line: re.Match[str]) -> str:
        status = named(line[2])[0]
        if not (status.is_measured and status.check.cells):
            return line[0]
        cells = status.check.cells(status.figures)
        kept = line[1].rsplit("|", len(cells))[0]
        return (
            f"{kept}| {' | '.join(cells)}{'' if status.is_current else ' †'} <!-- {line[2]} --> |"
        )

    page = TABLE.sub(lambda _: HEADER + "".join(map(row_of, statuses)), page)
    page = ROW.sub(row, EARLIER.sub(earlier, page))
    return re.sub(r"\n{3,}", "\n\n", page).rstrip() + "\n"


def changes(docs: Path, statuses: list[Status]) -> dict[Path, str]:
    """The pages that differ from the record, each with its new text."""
    pages = {file: file.read_text() for file in sorted(docs.rglob("*.md"))}
    return {
        file: new
        for file, old in pages.items()
        if any(pattern.search(old) for pattern in (TABLE, EARLIER, ROW))
        if (new := rewritten(old, statuses)) != old
    }


def write(docs: Path, statuses: list[Status]) -> None:
    for file, text in changes(docs, statuses).items():
        partial = file.with_suffix(".partial")
        partial.write_text(text)
        partial.replace(file)
