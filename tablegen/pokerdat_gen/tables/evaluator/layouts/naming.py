"""The sections that say what each score means. Item 0 is blank where no hand scores 0."""

import numpy as np

from pokerdat_gen.content import Content, text_lines
from pokerdat_gen.states.census import Census

_NO_RANK = 255


def add_naming(content: Content, census: Census) -> None:
    rules, values = census.rules, list(census.scale)
    has_zero = any(None in values for values in census.values.values())
    words = [rules.words(None) if has_zero else ("", ""), *map(rules.words, values)]
    content.sections["categories"] = text_lines(category for category, _ in words)
    content.sections["descriptions"] = text_lines(description for _, description in words)

    if rules.playing_ranks:
        padding = [_NO_RANK] * rules.hand_size
        ranks = [[*rules.playing_ranks(value), *padding][: rules.hand_size] for value in values]
        content.sections["playing-ranks"] = np.array([padding, *ranks], dtype=np.uint8)

    if rules.points:
        content.sections["points"] = np.array([0, *map(rules.points, values)], dtype=np.int64)

    if rules.has_classic_ranks:
        best_first = np.unique(census.scores(rules.hand_size))[::-1]
        classic = np.zeros(len(values) + 1, dtype=np.uint16)
        classic[best_first] = np.arange(1, len(best_first) + 1)
        content.sections["classic-ranks"] = classic
