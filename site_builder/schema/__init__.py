"""The canonical tables that every later stage works on, and their form as CSV."""
