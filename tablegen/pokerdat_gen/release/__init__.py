"""Immutable, versioned sets of table files. docs/publishing.md has their layout."""
