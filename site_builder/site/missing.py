"""What the author could add for a fuller site: said in the terminal, since the pages are for readers."""

import logging
from collections.abc import Iterator

from site_builder.report.assemble import Report
from site_builder.site.views import View, split_report

log = logging.getLogger(__name__)


def log_what_to_add(report: Report) -> None:
    if additions := list(_additions(split_report(report)[0])):
        log.info("\n  ".join(["The site would say more with:", *additions]))


def _additions(view: View) -> Iterator[str]:
    summary, scores, market = (view.tables[name][0] for name in ("summary", "scores", "market_state"))
    if not summary["n_settled"]:
        yield "results, in the same file or with --results FILE"
        return
    if market["state"] == "is_market":
        return
    if scores["rmse"] is None:
        yield "pred_margin and the final scores, for the size of the errors"
    elif scores["sd_z"] is None:
        yield "margin_sigma, to test the model's own sense of its error"
    if not summary["n_with_probability"]:
        yield "p_home, to test whether the chances come true"
    if summary["floor_reason"] == "games_played_unknown":
        yield "kickoff, home and away, to follow the season and each team"
    if market["state"] == "no_lines":
        yield "--odds FILE, to compare with the market"
    elif market["state"] == "no_join":
        yield "odds that name these matches: none of the quotes joins one"
