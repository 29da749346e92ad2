"""One set of cases for every reader of table files. docs/reference/format.md describes it."""
