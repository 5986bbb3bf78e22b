"""Bytes to sheets: a header and columns of cells, whatever the format."""
