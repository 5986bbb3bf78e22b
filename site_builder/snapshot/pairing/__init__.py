"""Which match of one ledger is which of another, and what has been renamed. For sealing and for diff."""
