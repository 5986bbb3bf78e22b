about: FiveThirtyEight, forecasts with scores
headers: [[date, team1, team2, prob1, prob2, probtie, score1, score2]]
defaults: {model: fivethirtyeight}
fields:
  competition: league
  season: season
  kickoff: date
  home: team1
  away: team2
  p_home: prob1
  p_draw: probtie
  p_away: prob2
  pred_home_score: proj_score1
  pred_away_score: proj_score2
  home_score: score1
  away_score: score2
# With no chance of a draw, the forecast is of who advances, which a level score does not show.
leave_out: decided_after_draw
