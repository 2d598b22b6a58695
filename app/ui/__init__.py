"""What runs at build time: Panel widgets and Bokeh figures."""
