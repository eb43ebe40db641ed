"""Perfect play, and what an agent gives up against it: `solve`."""
