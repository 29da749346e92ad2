"""bridgedeal beside Debian's dealer and Deal: whole commands, start-up included."""

import re
import subprocess
import tempfile
import time
from pathlib import Path

from helpers import DEALER_EXAMPLES, SCRIPTS, command, program

from .racing import ratio
from .report import markdown_table

# After an odd number of PBN boards, dealer leaves its summary out.
PRODUCED = rb'(?:Produced |Board ")(\d+)'
# The freak hand, stacked by hand for Deal.
STACKED = """
shapeclass freak {expr {$s * $h == 42}}
deal::input smartstack south freak hcp 20 37
main {accept}
proc write_deal {} {}
"""


def deals_a_second(executable, text, produce, generate=10**9):
    """The better of two runs."""
    rates = []
    for _ in range(2):
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            arguments = [executable, "-s", "1", "-p", str(produce), "-g", str(generate)]
            subprocess.run(arguments, input=text.encode(), stdout=output, stderr=output, check=True)
            seconds = time.perf_counter() - started
            output.seek(max(0, output.tell() - 400))
            rates.append(int(re.findall(PRODUCED, output.read())[-1]) / seconds)
    return max(rates)


def _stacked_by_hand(count=500_000):
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "freak.tcl")).write_text(STACKED)
        started = time.perf_counter()
        subprocess.run([program("deal"), "-i", script, str(count)], check=True)
        return count / (time.perf_counter() - started)


def rare_deals():
    rows = []
    for name in ("no condition", "notrump", "solid-minor", "freak", "two-rare-hands"):
        text = "" if name == "no condition" else (SCRIPTS / f"{name}.dl").read_text()
        text += "\naction average hcp(north)"
        ours = deals_a_second(command("bridgedeal"), text, 10**7 if "cond" in text else 5 * 10**7)
        if name == "freak":
            peer = max(_stacked_by_hand(), _stacked_by_hand())
        else:
            peer = deals_a_second(program("dealer"), text, 10**9, 10**7)
        rows.append([name, f"{ours:,.0f}", f"{peer:,.1f}", ratio(ours / peer)])
    return markdown_table(["Deals a second", "bridgedeal", "Peer", "Ratio"], rows)


def examples():
    """Each gets the number of deals that takes dealer about five seconds."""
    rows = []
    for path in sorted(DEALER_EXAMPLES.glob("Descr.*")):
        text = path.read_text()
        count = round(5 * deals_a_second(program("dealer"), text, 200_000, 200_000))
        peer, ours = (
            deals_a_second(name, text, count) for name in (program("dealer"), command("bridgedeal"))
        )
        rows.append([path.name, f"{ours:,.0f}", f"{peer:,.0f}", ratio(ours / peer)])
    return markdown_table(["Deals a second", "bridgedeal", "dealer", "Ratio"], rows)


if __name__ == "__main__":
    print(rare_deals(), flush=True)
    print(examples())
