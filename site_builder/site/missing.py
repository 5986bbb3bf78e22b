"""What the author could add for a fuller site: said in the terminal, since the pages are for readers."""

import logging
from collections.abc import Iterator

from site_builder.report.assemble import Report
from site_builder.site.views import View, split_report

log = logging.getLogger(__name__)


def log_what_to_add(report: Report) -> None:
    if additions := list(_additions(split_report(report)[0], bool(report["tables"]["quotes"]))):
        log.info("\n  ".join(["The site would say more with:", *additions]))


def _additions(view: View, has_odds: bool) -> Iterator[str]:
    summary, scores, market = (view.tables[name][0] for name in ("summary", "scores", "market_state"))
    if not summary["n_settled"]:
        yield "results, in the same file or with --results FILE"
        return
    if market["state"] == "is_market":
        return
    if scores["rmse"] is None:
        has_margins = any(row["pred_margin"] is not None for row in view.tables["latest_forecasts"])
        has_scores = any(row["margin"] is not None for row in view.tables["latest_forecasts"])
        lacking = ["pred_margin"] * (not has_margins) + ["the final scores"] * (has_margins or not has_scores)
        yield f"{' and '.join(lacking)}, for the size of the errors"
    elif scores["sd_z"] is None:
        yield "margin_sigma, to test the model's own sense of its error"
    if not summary["n_with_probability"]:
        yield "p_home, to test whether the chances come true"
    if summary["floor_reason"] == "games_played_unknown":
        yield "kickoff, home and away, to follow the season and each team"
    if not has_odds:
        yield "--odds FILE, to compare with the market"
    elif market["state"] == "no_join":
        yield "odds that name these matches: none of the quotes joins one"
    elif view.tables["unstaked"] and not view.tables["returns"]:
        lacks_prices = view.tables["unstaked"][0]["reason"] == "no_price"
        yield f"{'prices beside the lines' if lacks_prices else 'a σ'}, to show whether bets would have paid"
