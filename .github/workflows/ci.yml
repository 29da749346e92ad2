name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    env:
      POKERDAT_REQUIRE_EXTENSION: "1"
      POKERDAT_REQUIRE_PROGRAMS: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && xargs sudo apt-get install -y < .ci/apt-packages
      - run: make tools
      - run: make lint tables test test-slow
      - run: make fuzz FUZZ_SECONDS=20
      - run: make bench bench-growth dist-check

  wheels:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx run cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl
