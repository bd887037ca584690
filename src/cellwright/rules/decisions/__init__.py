"""Rules as decision diagrams: traced from a Python function, or read from a small table."""
