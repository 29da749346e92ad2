"""`make cross`: build and run on other platforms, and hold their answers against this one's."""
