"""Cells to numbers, times and words, a whole column at once."""
