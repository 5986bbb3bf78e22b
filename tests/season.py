"""One simulated season as columns, for tests to write down in many ways."""

import json

import numpy as np
import pandas as pd
from reading import as_text
from scipy.stats import norm
from suggested import pasted

from examples.simulate import simulate_ledger

G = as_text(simulate_ledger(seasons=1, teams=20)).dropna(subset="home_score").head(150).reset_index(drop=True)
DAY, HOME, AWAY, MARGIN = G["kickoff"].str[:10], G["home"], G["away"], G["pred_margin"].round(1)
HS, AS = G["home_score"].astype(int), G["away_score"].astype(int)
P = pd.Series(norm.cdf(MARGIN / 11)).round(3)
WON = HS > AS
WINNER, LOSER, PICK = HOME.where(WON, AWAY), AWAY.where(WON, HOME), HOME.where(P >= 0.5, AWAY)
BEST, RIGHT = np.maximum(P, 1 - P).round(3), PICK == WINNER
BET, LEAN = HOME.where(P > 0.7, AWAY), HOME.where(P > 0.42, AWAY)
FIXTURE = {"date": DAY, "home": HOME, "away": AWAY}
SCORES = {"home_score": HS, "away_score": AS}
BRIER, RMSE = ((P - WON) ** 2).mean(), ((MARGIN - HS + AS) ** 2).mean() ** 0.5


def score(first, second):
    return first.astype(str) + "-" + second.astype(str)


def words(flags, yes, no):
    return np.where(flags, yes, no)


def scores_within_two_commands(project, table):
    run = project.run("report", project.write("l.csv", pd.DataFrame(table)))
    if run.status:
        assert pasted(run.err), run.err
        run = project.ok("report", "l.csv", *pasted(run.err))
    return json.loads(run.out)["tables"]["scores"]
