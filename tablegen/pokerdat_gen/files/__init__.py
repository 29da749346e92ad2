"""From content to files on disk: their names, packing, atomic writes and fingerprints."""
