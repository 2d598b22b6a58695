"""Turns lesson files into pages."""
