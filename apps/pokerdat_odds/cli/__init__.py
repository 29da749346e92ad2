"""The `pokerodds` command."""

from pokerdat_io import launch

from .shortcut import App

app = App()
main = launch.pokerodds
