"""From rules to state machines: fold suits, unfold layers, score the ends, merge."""
