"""The prime layout: a prime for each card, and every hand's score beside its product."""

from itertools import chain, combinations, count, islice

import numpy as np

from pokerdat_gen.content import Content
from pokerdat_gen.states.census import Census
from pokerdat_gen.states.symmetry import class_keys, hands_of


def add_prime(content: Content, census: Census, sizes: tuple[int, ...]) -> None:
    every_prime = (n for n in count(2) if all(n % divisor for divisor in range(2, n)))
    primes = np.array(list(islice(every_prime, 52)), dtype=np.uint8)
    content.sections["prime.primes"] = primes
    for size in sizes:
        every_card = chain.from_iterable(combinations(census.rules.deck, size))
        cards = np.fromiter(every_card, dtype=np.uint8).reshape(-1, size)
        keys = class_keys(hands_of(cards), census.rules.flush_size)
        scores = census.scores(size)[np.searchsorted(census.classes(size).keys, keys)]

        products = primes[cards].prod(axis=1, dtype=np.uint64)
        order = np.argsort(products)
        content.sections[f"prime.{size}.products"] = products[order]
        content.sections[f"prime.{size}.scores"] = scores[order]
