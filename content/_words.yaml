# Short labels for the codes in report.json. The first three groups are verdicts, and set how each is marked.
good:
  not_measurably_off: no fault found
  sound: yes, so far
  small_flaws: largely
  better: better
  recommended: recommended
  rising: rising
  passed: passed
  above_half: above half
  toward: toward the model
  no_weak_spot: "no"
bad:
  overrated: overrated
  underrated: underrated
  flawed: only in part
  no_skill: "no"
  failed_test: "no"
  overrates_home: overrates the home side
  underrates_home: underrates the home side
  too_high: too high
  too_low: too low
  heavy: too many large misses
  too_wide: σ too wide
  too_narrow: σ too narrow
  over_confident: over-confident
  under_confident: under-confident
  less_often: less often
  more_often: more often
  worse: worse
  inverted: inverted
  fired: FIRED
  below_half: below half
  away: away from the model
neutral:
  profit: profit
  loss: no profit
  no_results: too early
  too_early: too early
  unproven: not proven
  mixed: mixed
  too_few_games: too few games
  cant_tell_yet: can't tell yet
  no_gain: no gain shown
  not_needed: not needed
  no_sigma: no σ
  pending: pending
  no_longer_clear: no longer clear
  open: OPEN
plain:
  # `x.neutral` stands in for `x` where most games are at neutral sites, and `x.market` where the odds are scored.
  the_model: the model
  the_model.market: the market
  side.home: the home side
  side.draw: the draw
  side.away: the away side
  outcome.home: Home win
  outcome.draw: Draw
  outcome.away: Away win
  side.home.neutral: the first-named side
  side.away.neutral: the second-named side
  outcome.home.neutral: First-named side wins
  outcome.away.neutral: Second-named side wins
  overrates_home.neutral: overrates the first-named side
  underrates_home.neutral: underrates the first-named side
  # Findings
  suggestive: could be chance
  topic.skill: Against the base rate
  topic.market: Against the market
  topic.bias: Bias
  topic.total_bias: Bias in totals
  topic.sigma: Size of σ
  topic.early_sigma: Size of σ early in the season
  topic.confidence: Confidence in favourites
  topic.tails: Very large misses
  topic.returns: Returns
  topic.question: Goal question
  topic.weak_spot: Weak spot
  flaw.skill: worse than a guess
  flaw.bias: leans to one side
  flaw.total_bias: totals lean
  flaw.sigma: misjudges its error
  flaw.early_sigma: misjudges its error early in the season
  flaw.confidence: misjudges favourites
  flaw.tails: too many large misses
  flaw.question: worse than a guess on a goal question
  flaw.weak_spot: a weak spot
  market.closing: the closing market
  market.pre_closing: the pre-closing market
  market.mixed: the market
  btts: both teams to score
  favourite: size of favourite
  timing: proof of timing
  early: Early games
  later: Later games
  # Figures
  rmse: RMSE
  total_rmse: RMSE of the total
  sd_z: sd(z)
  log_loss: Log-loss
  margin_log_loss: Log-loss of the margin
  brier: Brier score
  brier_realized: Realised-outcome Brier
  rps: RPS
  crps: CRPS
  bias: Bias
  log_loss_convention: Natural logarithm, never clipped
  brier_two_way: Two outcomes, mean of (p − y)², from 0 to 1
  brier_three_way: Summed over three outcomes, from 0 to 2
  brier_realized_convention: Mean of (1 − p)² for what happened. Not a proper score
  rps_three_way: Over home, draw and away, divided by 2, from 0 to 1
  crps_convention: Gaussian closed form, in units of the margin
  rmse_convention: In units of the margin
  total_rmse_convention: Of both sides' scores added together
  base_rate: base rate
  uniform: uniform forecast
  shift_margin: Shift the margin
  scale_sigma: Rescale σ
  scale_confidence: Rescale the probabilities
  # Ledger rows left out
  duplicate: repeats another row
  cancelled: game cancelled
  decided_after_draw: forecast of who advances, with a level score
  no_forecast: no forecast in the row
  issued_after_kickoff: issued after kickoff
  superseded: another forecast of the game counts instead
  not_settled: no result yet
  no_margin_to_score: forecast is a margin, but the result gives none
  below_floor: below the floor (still in the Ledger's scores)
  games_played_unknown: games played not known (still in the Ledger's scores)
  # Quotes
  usable: usable
  no_match: joins no match
  late: quoted after kickoff
  unreadable: could not be read
  side_missing: a side's price is missing
  implausible_prices: prices that cannot be right
  not_a_book: a best price, or an average beside real books
  # The volatility gate's rules
  named_event: named event
  price_discovery: price discovery
  line_move: line move
  settlement_proximity: settlement proximity
  # Changes
  added: games added
  removed: games removed
  settled: newly settled
  results_corrected: results corrected
  forecasts_rewritten: forecasts rewritten
  other_details: games played or other details
  unpublished_lines: new games or odds (the site withholds past lines)
  added.one: game added
  added.many: games added
  removed.one: game removed
  removed.many: games removed
  settled.one: game newly settled
  settled.many: games newly settled
  results_corrected.one: result corrected
  results_corrected.many: results corrected
  forecasts_rewritten.one: forecast rewritten
  forecasts_rewritten.many: forecasts rewritten
  forecasts_revised.one: open forecast updated
  forecasts_revised.many: open forecasts updated
  forecast_updated: Forecast updated
  forecast_withdrawn: Forecast withdrawn
  forecast_rewritten: Forecast changed after kickoff
  forecast_removed: Forecast removed after kickoff
  forecast_added: Forecast added after kickoff
  result_corrected: Result corrected
  preregistration_changed: Pre-registration changed
  sealed_live: at the time
  "true": "yes"
  "false": "no"
  kill_criterion.status: Kill criterion
  scores.log_loss: Log-loss
  summary.sigma_status: Verdict on σ
  summary.sigma_gate: σ gate
  summary.mean_gate: Mean gate
  summary.min_games: Floor
  versus_market.verdict: Against the market
  confidence.verdict: Confidence in favourites
  recalibration.verdict: Recalibration advice
  versus_models.verdict: Against another model
  sigma_slope.verdict: Errors against σ
  tails.verdict: Tails
  gates.settles: Error settles
  gates.bias_verdict: Bias
  baselines.verdict: Against a baseline
  cumulative.status: Cumulative row
  tournament.status: Tournament σ
  covers.verdict: Cover rate
  divergence.gate: Volatility gate
