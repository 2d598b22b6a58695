"""The companion views. Each is a module with `show(scene) -> Sheet`, imported on first use."""
