"""The lab, its pages and the tools that publish them."""
