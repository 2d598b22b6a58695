"""Turns the lab into a static site."""
