about: football-data.co.uk, extra leagues
headers: [[Country, League, Season, Date, Home, Away, HG, AG, Res]]
date_order: day_first
timezone: Europe/London
fields:
  competition: League
  season: Season
  kickoff: Date
  kickoff_time: Time
  home: Home
  away: Away
  home_score: HG
  away_score: AG
# Several countries have a "Super League".
competition_prefix: Country
books: {P: Pinnacle, PS: Pinnacle, PP: Paddy Power, SKB: Sky Bet, B365: Bet365, BFE: Betfair Exchange, Avg: average}
quotes:
  - {market: moneyline, phase: close, prices: {home: "{book}H", draw: "{book}D", away: "{book}A"}}
  - {market: moneyline, phase: close, prices: {home: "{book}CH", draw: "{book}CD", away: "{book}CA"}}
