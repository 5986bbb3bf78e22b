"""A simulated basketball league, a flawed model of it, and a sharper market. Nothing here is real.

The model has two faults for the site to find. It gives the home side a point too many, and its σ allows far
too little for how badly it knows the teams early in a season.
"""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtr

COMPETITION, MODEL = "Simulated basketball", "power-rating"
PLACES = ["Alder", "Birch", "Cedar", "Copper", "Elm", "Flint", "Granite", "Heron", "Juniper", "Maple"]
FEATURES = ["Bay", "Creek", "Falls", "Harbor", "Hill", "Lake", "Point", "Ridge", "Springs", "Valley"]
LAST_SEASON, ROUNDS, BRACKET = 2026, 33, 64
HOME_ADVANTAGE, MODEL_HOME_ADVANTAGE = 3.0, 4.0
LUCK, TOTAL_LUCK = 10.4, 15.5
HOUR = pd.Timedelta(hours=1)
# How long before kickoff each forecast is issued.
NOTICE = 60 * HOUR


def simulate_ledger(seasons: int = 6, teams: int = 100, seed: int = 1) -> pd.DataFrame:
    """With `true_margin` and `true_total`, which a market can be made from."""
    rng = np.random.default_rng(seed)
    names = [f"{place} {feature}" for place, feature in product(PLACES, FEATURES)]
    names = np.array([names[team % 100] + f" {team // 100 + 1}" * (team >= 100) for team in range(teams)])
    strength, rounds = rng.normal(0, 7, teams), []
    for season in range(LAST_SEASON - seasons + 1, LAST_SEASON + 1):
        strength = 0.7 * strength + rng.normal(0, 5, teams)
        rounds += _season(rng, season, strength, names)
    ledger = pd.concat(rounds, ignore_index=True)
    ledger.insert(0, "match_id", "S" + (ledger.index + 1).astype("str"))
    return ledger.assign(competition=COMPETITION, model=MODEL, issued_at=ledger["kickoff"] - NOTICE)


def _season(
    rng: np.random.Generator, season: int, strength: np.ndarray, names: np.ndarray
) -> list[pd.DataFrame]:
    pace, volatility = rng.normal(0, 5, len(names)), rng.normal(0, 0.6, len(names))
    misjudged = rng.normal(0, 1, len(names))

    def play(
        home: np.ndarray, away: np.ndarray, played: int, kickoff: pd.DatetimeIndex, stage: str
    ) -> pd.DataFrame:
        doubt = np.hypot(1.5, 6.5 * np.exp(-((played / 11) ** 2)))
        rating = 0.95 * (strength + doubt * misjudged)
        at_home, luck = stage == "regular", LUCK + volatility[home] + volatility[away]
        true_margin, true_total = (
            strength[home] - strength[away] + HOME_ADVANTAGE * at_home,
            142 + pace[home] + pace[away],
        )
        margin = np.round(true_margin + luck * rng.standard_t(20, len(home)) * 0.95)
        margin = np.where(margin == 0, rng.choice([-2, 2], len(home)), margin)
        away_score = np.round((true_total + rng.normal(0, TOTAL_LUCK, len(home)) - margin) / 2)
        predicted = np.round(rating[home] - rating[away] + MODEL_HOME_ADVANTAGE * at_home, 1)
        sigma = np.round(np.hypot(luck, 2.1 + 0.1 * doubt), 2)
        return pd.DataFrame(
            {"season": season, "kickoff": kickoff, "stage": stage, "neutral": not at_home}
            | {
                "home": names[home],
                "away": names[away],
                "home_games_played": played,
                "away_games_played": played,
            }
            | {
                "pred_margin": predicted,
                "margin_sigma": sigma,
                "p_home": np.round(ndtr(predicted / sigma), 4).clip(1e-4, 0.9999),
            }
            | {"pred_total": np.round(true_total + rng.normal(0, 3.5, len(home)), 1), "total_sigma": 16.0}
            | {
                "home_score": away_score + margin,
                "away_score": away_score,
                "true_margin": true_margin,
                "true_total": true_total,
            }
        )

    rounds = []
    for played in range(ROUNDS):
        misjudged = 0.97 * misjudged + rng.normal(0, 0.243, len(names))
        home, away = rng.permutation(len(names))[: len(names) // 2 * 2].reshape(2, -1)
        day = pd.Timestamp(season, 3, 14, 16, tz="UTC") - (ROUNDS - 1 - played) * 7 // 2 * 24 * HOUR
        rounds.append(
            play(home, away, played, day + pd.to_timedelta(rng.integers(0, 7, len(home)), "h"), "regular")
        )
    alive = (
        np.argsort(-strength - rng.normal(0, 3, len(names)))[_seeding(BRACKET)]
        if len(names) >= BRACKET
        else []
    )
    while len(alive) > 1:
        home, away = alive[::2], alive[1::2]
        day = pd.Timestamp(season, 3, 19, 16, tz="UTC") + (len(rounds) - ROUNDS) * 96 * HOUR
        slot = np.arange(len(home))
        rounds.append(
            play(
                home,
                away,
                len(rounds),
                day + pd.to_timedelta(slot % 3 * 24 + slot // 3 % 7, "h"),
                "tournament",
            )
        )
        alive = np.where(rounds[-1]["home_score"] > rounds[-1]["away_score"], home, away)
    return rounds


def _seeding(size: int) -> list[int]:
    """The best meets the worst."""
    return [0] if size == 1 else [seed for top in _seeding(size // 2) for seed in (top, size - 1 - top)]


def simulate_odds(ledger: pd.DataFrame, seed: int = 2) -> pd.DataFrame:
    """A moneyline, a spread and a total for each game, at three times up to its close."""
    rng = np.random.default_rng(seed)
    n, quotes = len(ledger), []
    miss = rng.normal(0, 1.6, n)
    for hours, noise in ((80, 1.7), (58, 1.2), (0.5, 0.0)):
        margin = ledger["true_margin"] + miss + rng.normal(0, noise, n)
        total = ledger["true_total"] + miss + rng.normal(0, noise, n)
        chance = ndtr(margin / 10.6).clip(0.012, 0.988)
        base = ledger[["match_id"]].assign(book="simulated", quoted_at=ledger["kickoff"] - hours * HOUR)
        volume = np.round(rng.lognormal(11.6, 0.8, n), -3)
        quotes += [
            *(
                base.assign(
                    market="moneyline", side=side, price=np.round(q**-0.94, 2).clip(1.01), volume=volume
                )
                for side, q in (("home", chance), ("away", 1 - chance))
            ),
            base.assign(market="spread", side="home", line=0 - np.round(2 * margin) / 2),
            base.assign(market="total", side="over", line=np.round(2 * total) / 2),
        ]
    return pd.concat(quotes).sort_values("quoted_at", kind="stable", ignore_index=True)
