"""Walk-forward baseline models. They turn bare results into an ordinary ledger."""

from site_builder.baselines.ledger import Replay, replay
from site_builder.baselines.models import MODELS, check_names

__all__ = ["MODELS", "Replay", "check_names", "replay"]
