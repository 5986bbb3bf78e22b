"""Times of kickoff from other files: using them, and noticing that one file is in another zone."""

import logging

import numpy as np
import pandas as pd

from site_builder.errors import InputError, printable
from site_builder.ingest.doubt import Doubt
from site_builder.ingest.files import File
from site_builder.ingest.matching.days import ZONE_SLIP, has_time_of_day
from site_builder.schema import fields as f
from site_builder.stats import Ints

log = logging.getLogger(__name__)

# Where several fit, the first is named.
ZONES = (
    *("UTC", "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("Europe/London", "Europe/Paris", "Europe/Athens", "Europe/Istanbul", "Africa/Johannesburg"),
    *("Africa/Lagos", "America/Sao_Paulo", "America/Bogota", "America/Mexico_City", "America/Phoenix"),
    *("Asia/Dubai", "Asia/Kolkata", "Asia/Bangkok", "Asia/Shanghai", "Asia/Tokyo", "Australia/Sydney"),
    *("Australia/Brisbane", "Australia/Adelaide", "Pacific/Auckland", "Pacific/Honolulu"),
)
# Two files' times for one kickoff agree if they are this close.
AGREEMENT = np.timedelta64(20, "m")
TWO_ZONES = "The files seem to be in different time zones."
MIN_GAMES, STEADY_SHARE, SAMPLE = 5, 0.8, 2000


def with_exact_kickoffs(ledger: pd.DataFrame, rows: pd.DataFrame, match: Ints) -> pd.DataFrame:
    """A row with a bare date, or none, takes the earliest time that `rows` give for its `match`."""
    is_vague, is_timed = ~has_time_of_day(ledger), has_time_of_day(rows) & (match >= 0)
    if not (is_vague.any() and is_timed.any()):
        return ledger
    times = rows["kickoff"][is_timed].groupby(match[is_timed]).min().reindex(ledger["match"]).to_numpy()
    is_other_day = (times < f.earliest(ledger, "kickoff")) | (times > f.latest(ledger, "kickoff"))
    takes = is_vague & ~np.isnat(times) & ~is_other_day
    return ledger.assign(
        kickoff=ledger["kickoff"].mask(takes, times), kickoff_is_date=ledger["kickoff_is_date"] & ~takes
    )


def check_zones(file: File, match: Ints, matches: pd.DataFrame, files: list[File], zone: str) -> None:
    """Stop where the rows of `file`, each joined to its `match`, are a steady number of hours from ours."""
    if not has_time_of_day(matches).any():
        return
    joined = np.flatnonzero((match >= 0) & has_time_of_day(matches)[match] & has_time_of_day(file.rows))
    joined = joined[np.unique(match[joined], return_index=True)[1]]
    ours, theirs = matches["kickoff"].to_numpy()[match[joined]], file.rows["kickoff"].to_numpy()[joined]
    # Summer time may be all the difference, for part of a season.
    is_apart = (np.abs(ours - theirs) > AGREEMENT) & (np.abs(ours - theirs) <= ZONE_SLIP)
    if is_apart.sum() < max(MIN_GAMES, len(joined) / 10):
        return
    ledger = files[matches["file"].iloc[match[joined[is_apart][0]]]]
    hours = np.round(2 * (theirs - ours)[is_apart] / f.HOUR) / 2
    usual = pd.Series(hours).mode()[0]
    cause = (
        f"{printable(file.name)}: its kickoffs are {abs(usual):g} hour{'' if abs(usual) == 1 else 's'} "
        f"{'later' if usual > 0 else 'earlier'} than those of {printable(ledger.name)} in "
        f"{np.count_nonzero(hours == usual):,} of {len(joined):,} games."
    )
    if ledger.zoneless != file.zoneless:
        local, clock, exact = (ledger, ours, theirs) if ledger.zoneless else (file, theirs, ours)
        agreeing = (np.abs(_leads(clock, exact, zone)) <= AGREEMENT).mean()
        if agreeing.max() >= max(STEADY_SHARE, 1 - is_apart.mean() / 2):
            raise _zone_doubt(cause, local, agreeing.idxmax())
    if np.count_nonzero(np.abs(hours - usual) <= 1) >= STEADY_SHARE * len(joined):
        problem = f"{cause} {TWO_ZONES} Write the zone after each file's times, as in 2026-06-15T19:30-04:00."
        # With nothing that could be late, no figure rests on the zone.
        if matches["issued_at"].notna().any() or any(one.quotes["quoted_at"].notna().any() for one in files):
            raise InputError(problem)
        log.info(problem)


def check_quote_times(quotes: pd.DataFrame, matches: pd.DataFrame, files: list[File], zone: str) -> None:
    """Odds need not give kickoffs to show the zone: each game's first quote is then hours after its start."""
    is_local = matches["file"].isin([index for index, file in enumerate(files) if file.zoneless])
    if zone != "UTC" or not is_local.any():
        return
    first = quotes[~quotes["quoted_at_is_date"]].groupby("match")["quoted_at"].min().dropna()
    first = first[first.index.isin(matches.index[is_local & has_time_of_day(matches)])]
    kickoff, quoted = matches["kickoff"].to_numpy()[first.index], first.to_numpy()
    is_late = (quoted > kickoff + f.HOUR) & (quoted <= kickoff + ZONE_SLIP)
    if is_late.sum() < max(MIN_GAMES, STEADY_SHARE * len(first)):
        return
    leads = _leads(kickoff, quoted, zone)
    in_time = leads.loc[:, (leads >= np.timedelta64(0)).mean() >= STEADY_SHARE]
    if in_time.size:
        ledger = files[matches["file"].iloc[first.index[0]]]
        cause = (
            f"{printable(ledger.name)}: in {is_late.sum():,} of {len(first):,} games every quote is after "
            f"the kickoff, by about {np.median((quoted - kickoff) / f.HOUR):.0f} hours."
        )
        raise _zone_doubt(cause, ledger, in_time.mean().idxmin())


def _leads(kickoffs: f.Times, others: f.Times, zone: str) -> pd.DataFrame:
    """For each of `ZONES`: how long after `others` the kickoffs are, if read in it and not in `zone`."""
    some = slice(None, None, len(kickoffs) // SAMPLE + 1)
    clock = pd.DatetimeIndex(kickoffs[some], tz="UTC").tz_convert(zone).tz_localize(None)
    placed = {name: clock.tz_localize(name, ambiguous="NaT", nonexistent="NaT") for name in ZONES}
    return pd.DataFrame({name: times.tz_convert(None) - others[some] for name, times in placed.items()})


def _zone_doubt(cause: str, local: File, zone: str) -> Doubt:
    fit = f"The times in {printable(local.name)} name no zone, and fit `timezone: {zone}`."
    return Doubt(f"{cause} {TWO_ZONES} {fit}", {"--timezone": zone})
