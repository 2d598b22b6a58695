"""What the lab teaches with: lessons and data sets."""
