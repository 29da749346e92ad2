"""Tables too large for one piece are built in pure shards, here or on a cluster."""
