"""`make dist-check`: install the project every way, away from the checkout, and use it."""
