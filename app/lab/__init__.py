"""What runs in the worker: state, events and what is shown. No Panel, no Bokeh."""
