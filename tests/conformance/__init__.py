"""One set of cases for every reader of table files. docs/conformance.md describes it."""
