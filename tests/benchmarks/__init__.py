"""The speed gate, and the measurements behind docs/performance.md."""
