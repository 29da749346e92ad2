"""Cards, hands and spots, as people type and save them."""
