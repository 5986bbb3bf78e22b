"""Monte Carlo simulation of a tournament from a bracket file."""

from site_builder.baselines.bracket.tournament import Tournament

__all__ = ["Tournament"]
