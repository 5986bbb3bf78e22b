about: FiveThirtyEight, Elo files for the NBA, NFL and MLB
headers: [[date, team1, team2, elo_prob1, score1, score2]]
fields:
  season: season
  kickoff: date
  stage: playoff
  neutral: neutral
  home: team1
  away: team2
  home_score: score1
  away_score: score2
# Each rating has its own chance of a home win: elo_prob1, qbelo_prob1, raptor_prob1.
model_columns: "(.+)prob1"
model_field: p_home
# The letters name different rounds in each sport.
stages: {w: playoff, d: playoff, l: playoff, c: playoff, q: playoff, s: playoff, f: playoff, t: playoff, p: playoff}
