"""From content to files on disk: packing, atomic writes, the lock and the embedded copy."""
