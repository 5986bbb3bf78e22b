"""The pre-registration and its verdicts, from one snapshot to the next."""

import logging
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from site_builder.errors import quietly
from site_builder.project.settings import Scoring
from site_builder.report.blocks.commitments import verdicts
from site_builder.schema.dataset import Dataset
from site_builder.scoring.games import join_games
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import Manifest, Rename, Verdict, new_names
from site_builder.snapshot.preregistration import PREREGISTRATION, Preregistration, read_preregistration

log = logging.getLogger(__name__)


def former_models(previous: Manifest | None, renames: Sequence[Rename], dataset: Dataset) -> dict[str, str]:
    """Each name that a model once had, with its name now. A pre-registration may go on using the old one."""
    names, in_use = new_names(renames, "model"), set(dataset.ledger["model"].unique())
    earlier = previous.former_models if previous else {}
    former = {was: names.get(now, now) for was, now in earlier.items()} | names
    return {was: now for was, now in former.items() if was not in in_use}


def carried_promise(
    project: Path, standing: Preregistration | None, former: dict[str, str], dataset: Dataset
) -> Preregistration | None:
    """The project's. Deleting the file withdraws nothing."""
    if (path := project / PREREGISTRATION).exists():
        # A model that was promised and then dropped must not stop every later snapshot.
        promised = (standing.champion, standing.baseline, *standing.candidates) if standing else ()
        models = [*dataset.ledger["model"].dropna().unique(), *former, *filter(None, promised)]
        return read_preregistration(path, models).renamed(former)
    if standing:
        log.info(f"{PREREGISTRATION} is not in the project, so the sealed one stays in force.")
    return standing


def carried_verdicts(sealed: Snapshot, renames: Sequence[Rename], scoring: Scoring) -> tuple[Verdict, ...]:
    """Under today's names. A competition that was divided passes its verdict to each part."""
    found, manifest = sealed.verdicts, sealed.history[-1].manifest
    if manifest.format == 1 and sealed.preregistration:
        # Format 1 sealed no verdict, so the one that its site showed is worked out.
        with quietly():
            found = verdicts(join_games(sealed.dataset, scoring), sealed, manifest.id)
    models, carried = new_names(renames, "model"), list[Verdict]()
    leagues = [rename for rename in renames if rename.what == "competition"]
    for verdict in found:
        parts = [one.after for one in leagues if one.before == verdict.competition] or [verdict.competition]
        model = models.get(verdict.model, verdict.model)
        carried += [replace(verdict, competition=part, model=model) for part in parts]
    return tuple(carried)
