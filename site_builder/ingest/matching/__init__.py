"""Which rows, in which files, are the same match."""
