about: FiveThirtyEight, the NHL Elo file
headers: [[date, home_team, away_team, home_team_winprob, overtime_prob, home_team_expected_points]]
defaults: {model: fivethirtyeight, competition: NHL}
# The chances include overtime and shoot-outs. The expected points are for the standings, and are not goals.
fields:
  season: season
  kickoff: date
  stage: playoff
  neutral: neutral
  overtime: ot
  home: home_team
  away: away_team
  p_home: home_team_winprob
  p_away: away_team_winprob
  home_score: home_team_score
  away_score: away_team_score
stages: {"0": regular, "1": playoff}
