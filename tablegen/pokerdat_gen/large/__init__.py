"""Tables too large for one piece: a value for every class of hands, built in pure shards."""
