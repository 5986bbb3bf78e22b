about: Kaggle's March Mania, compact or detailed results
headers: [[Season, DayNum, WTeamID, WScore, LTeamID, LScore]]
fields:
  season: Season
