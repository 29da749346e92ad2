"""From a script's text to a `Program`. Nothing in a script is ever run as Python."""
