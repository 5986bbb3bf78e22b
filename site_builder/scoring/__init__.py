"""Each forecast beside its result and the market, scored once."""
