"""The table generator: rules, then states, then layouts, then a file."""
