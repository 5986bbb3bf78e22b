"""Walk-forward baseline models. They turn bare results into an ordinary ledger."""

from site_builder.baselines.ledger import Replay, replay
from site_builder.baselines.models import MODELS

__all__ = ["MODELS", "Replay", "replay"]
