about: Kaggle's March Mania, a submission
headers: [[ID, Pred]]
# The season, the lower team id and the higher. Pred is the chance that the lower id wins.
cells: {ID: '\d{4}_\d+_\d+'}
fields:
  match_id: ID
  p_home: Pred
