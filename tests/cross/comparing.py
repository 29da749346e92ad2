"""Hold what another platform has reported against what this one has."""


def faults(target, theirs, ours):
    """One line for each thing that is wrong."""
    facts, expected = theirs["facts"], _expected_facts(target, ours["facts"])
    for name, value in expected.items():
        if facts[name] != value:
            yield f"{name} is {facts[name]!r}, not {value!r}"
    for report in (theirs, ours):
        if report["facts"]["kernel"] == "python":
            yield f"the C extension is not used on {report['facts']['platform']}"
    for name in ours["answers"] | theirs["answers"]:
        here, there = ours["answers"].get(name), theirs["answers"].get(name)
        if here != there:
            yield f"{name}: {there} there, but {here} here"


def _expected_facts(target, ours):
    if target == "aarch64":
        return {"platform": "linux-aarch64", "kernel": "neon"}
    # These run on this very processor, so they must find the same kernels.
    same = {"kernel": ours["kernel"], "kernels": ours["kernels"]}
    return same | ({"platform": "win-amd64"} if target == "windows" else {"gil": False})
