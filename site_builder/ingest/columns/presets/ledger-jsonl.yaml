about: a ledger.jsonl of 1X2 distributions
headers: [[match_id, model_id, outcome_predicted_distribution.1]]
fields:
  match_id: match_id
  model: model_id
  p_home: outcome_predicted_distribution.1
  p_draw: outcome_predicted_distribution.X
  p_away: outcome_predicted_distribution.2
  outcome: outcome_realized
  settled_at: settled_at_utc
# Lines about other markets are counted as holding no forecast.
only: {market: 1X2}
