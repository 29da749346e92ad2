"""Hands up to suit symmetry: `HandIndex`, `HandTable`, and what they are made of."""
