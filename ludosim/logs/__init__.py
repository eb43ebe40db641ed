"""Games in bulk: reading logs, and reviewing, imitating and auditing what was played."""
