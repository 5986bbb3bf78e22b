about: nflverse games
headers: [[game_id, game_type, gameday, home_team, away_team]]
timezone: America/New_York
spread_sign: favourite_positive
defaults: {competition: NFL}
fields:
  match_id: game_id
  season: season
  stage: game_type
  kickoff: gameday
  kickoff_time: gametime
  neutral: location
  home: home_team
  away: away_team
  home_score: home_score
  away_score: away_score
  home_price: home_moneyline
  away_price: away_moneyline
  spread_line: spread_line
  home_spread_price: home_spread_odds
  away_spread_price: away_spread_odds
  total_line: total_line
  over_price: over_odds
  under_price: under_odds
# A game can still be tied after overtime, so overtime does not make a draw.
unread: [overtime]
stages: {REG: regular, WC: wild card, DIV: divisional, CON: conference championship, SB: super bowl}
