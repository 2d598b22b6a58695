"""The table of controls, one file for each part of the state."""
