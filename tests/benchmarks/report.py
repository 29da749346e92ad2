"""Tables that read well on a terminal and are Markdown too."""

from pathlib import Path

FOLDER = Path("artifacts")


def markdown_table(heading, rows):
    cells = [list(map(str, row)) for row in [heading, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in cells)


def verdict_table(verdicts):
    def shown(value):
        if value is None:
            return "missing"
        text = f"{value:,}" if isinstance(value, int) else str(value)
        return text if len(text) <= 20 else f"{text[:8]}…{text[-11:]}"

    rows = []
    for kind, name, measured, baseline, limit, passed in verdicts:
        change = f"{measured / baseline - 1:+.0%}" if limit and measured and baseline else ""
        allowed = f"{limit - 1:+.0%}" if limit else "equal"
        outcome = "ok" if passed else "FAIL"
        rows.append([kind, name, shown(measured), shown(baseline), change, allowed, outcome])
    return markdown_table(["Check", "Of", "Measured", "Baseline", "Change", "Limit", ""], rows)
