about: FiveThirtyEight, forecasts with outcomes
headers: [[date, team1, team2, prob1, prob1_outcome, prob2, prob2_outcome]]
defaults: {model: fivethirtyeight}
fields:
  competition: league
  season: season
  kickoff: date
  game_number: dh
  home: team1
  away: team2
  p_home: prob1
  p_draw: probtie
  p_away: prob2
# The side whose column is greater won; equal columns are a draw.
outcome_from: [prob1_outcome, prob2_outcome]
