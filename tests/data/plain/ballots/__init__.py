"""A small election count in four stages: load, clean, tabulate and report."""
