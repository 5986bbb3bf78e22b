champion: power-rating
baseline: uniform
checkpoint:
  games: 12000
excluded_matches:
- S10219
