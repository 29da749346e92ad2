"""Immutable, versioned sets of table files. docs/publishing.md has their layout."""

TIMEOUT_SECONDS = 30.0
RETRIES = 3
