"""The speed gate, and the measurements behind docs/reference/performance.md."""
