"""Charts as SVG or PNG bytes. matplotlib is loaded when the first one is drawn."""
