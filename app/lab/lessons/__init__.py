"""A lesson step in the worker: its set-up, its live numbers, and noticing that it is done."""
