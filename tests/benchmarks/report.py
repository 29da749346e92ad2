"""Tables that read well on a terminal and are Markdown too."""

from pathlib import Path

FOLDER = Path("artifacts")


def markdown_table(heading, rows):
    cells = [list(map(str, row)) for row in [heading, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in cells)
