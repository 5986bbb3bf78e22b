"""Make `picks.csv` again: one simulated season, in a shape that a forecaster might keep by hand."""

from pathlib import Path

from examples.simulate import simulate_ledger

HEADINGS = {
    "kickoff": "Date",
    "home": "Home",
    "away": "Away",
    "pred_margin": "My number",
    "margin_sigma": "Give or take",
}
HEADINGS |= {"home_score": "Home pts", "away_score": "Away pts"}

if __name__ == "__main__":
    picks = simulate_ledger(seasons=1, teams=20)[list(HEADINGS)].rename(columns=HEADINGS).assign(Stake=10)
    table = picks.to_csv(index=False, date_format="%d/%m/%Y", float_format="%g", lineterminator="\n")
    Path(__file__).with_name("picks.csv").write_text(f"My picks (simulated data)\n{table}", encoding="utf-8")
