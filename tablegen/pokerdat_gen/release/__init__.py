"""Immutable, versioned sets of table files. docs/reference/format.md has their layout."""

import re

TIMEOUT_SECONDS = 30.0
RETRIES = 3

# "Ed" and then "Sc" or two zeros, in base64: so begins every secret key of minisign's.
SECRET_KEY = re.compile(r"RW(?:RTY0I|QAAEI)[A-Za-z0-9+/]{20}")
SECRET_ON_COMMAND_LINE = (
    "A secret key on a command line can be seen by others. To sign, give its file, or env:NAME for "
    "a variable that holds it. To check, give the public key."
)
