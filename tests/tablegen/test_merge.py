from itertools import pairwise, product

import numpy as np
import pytest

from pokerdat_gen.states.merge import NO_TRANSITION, Layer, merge


def random_machine(seed):
    generator = np.random.default_rng(seed)
    counts = [1, *generator.integers(1, 14, generator.integers(4)), 2]
    layers = []
    for states, following in pairwise(counts):
        shape = (states, generator.integers(1, 4))
        targets = generator.integers(NO_TRANSITION if seed % 2 else 0, following, shape, np.int32)
        labels = (generator.random(shape) < 0.1) & (targets != NO_TRANSITION)
        layers.append(Layer(targets, labels.astype(np.uint8)))
    return layers


def futures(layers):
    """For each state of the first layer, all that is seen on every word: by walking them all."""

    def walk(state, word):
        for layer, symbol in zip(layers, word, strict=True):
            state, label = layer.targets[state, symbol], layer.labels[state, symbol]
            if state == NO_TRANSITION:
                yield "stuck"
                return
            yield label
        yield state

    words = list(product(*(range(layer.targets.shape[1]) for layer in layers)))
    states = range(len(layers[0].targets))
    return [tuple(tuple(walk(state, word)) for word in words) for state in states]


@pytest.mark.parametrize("seed", range(200))
def test_just_one_state_is_left_for_each_future(seed):
    machine = random_machine(seed)
    merged = merge(machine)
    for depth in range(len(machine)):
        assert futures(merged[depth:]) == list(dict.fromkeys(futures(machine[depth:])))


def test_a_tree_that_finds_parity_shrinks_to_two_states_a_layer():
    targets = [np.arange(2 << depth, dtype=np.int32).reshape(-1, 2) for depth in range(6)]
    targets[-1] = np.bitwise_count(targets[-1]).astype(np.int32) % 2
    tree = [Layer(layer, np.zeros(layer.shape, dtype=np.uint8)) for layer in targets]
    assert [len(layer.targets) for layer in merge(tree)] == [1, 2, 2, 2, 2, 2]
