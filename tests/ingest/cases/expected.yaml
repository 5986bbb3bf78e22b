# Made-up files of the kinds that forecasters really keep. Give each to `site-builder report`, with any `with` arguments.
# `right` holds the figures of the right reading, over all settled games. They must come from that command, or from a second
# with the line that the first prints. Where `or_stop` is set, a stop that names the cause and a way on is right too.
# odds-api.json is The Odds API's shape: as --odds for same-id-other-name.csv it gives one moneyline, 0.5 a side.
unplayed-with-status.csv:
  shows: Games still to come show 0-0, and a column says so
  right: {n: 96, brier: 0.227622}
unplayed-no-status.csv:
  shows: The same with no such column, in a sport that never ends 0-0
  right: {n: 96, rmse: 14.76616}
winner-is-the-pick.csv:
  shows: Two columns name a winner, and one is the forecast
  right: {n: 120, brier: 0.23007}
  or_stop: true
score-winner-first.csv:
  shows: The winner's points come first
  right: {n: 120, brier: 0.23007}
  or_stop: true
score-away-first.csv:
  shows: The score follows the order of the team columns
  right: {n: 120, brier: 0.23007}
  or_stop: true
percent-and-fraction.csv:
  shows: The log changes from 0.55 to 55 part of the way down
  right: {n: 120, brier: 0.23007}
  or_stop: true
visitors-chance.csv:
  shows: The chance is the visitor's
  right: {n: 120, brier: 0.23007}
  or_stop: true
margin-contradicts-scores.csv:
  shows: The spread changes sign part of the way down; the predicted scores do not
  right: {n: 120, rmse: 14.407261}
  or_stop: true
year-first-dates.csv:
  shows: 25-10-20 is 20 October 2025
  right: {n: 120, brier: 0.23007, seasons: 1}
  or_stop: true
notes-are-not-models.csv:
  shows: A column of notes must not split the record, or be published as a model's name
  right: {n: 120, brier: 0.23007}
  or_stop: true
matchup-column.csv:
  shows: Both teams in one cell, the visitor first
  right: {n: 120, brier: 0.23007}
column-per-model.csv:
  shows: Each column is a model; the figures are the first one's
  right: {n: 120, brier: 0.23007, models: 2}
one-damaged-row.csv:
  shows: 'One row in 120 has half a score: it is left out, and named'
  right: {n: 119, brier: 0.229843}
rerun-next-morning.csv:
  shows: Only the odds give the time of kickoff; the second forecasts are after it
  with: [--odds, rerun-next-morning.odds.csv]
  right: {n: 120, rmse: 14.407261}
live-odds.csv:
  shows: Quotes from during the game are not the close
  with: [--odds, live-odds.odds.csv]
  right: {n: 120, rmse: 14.407261, market_rmse: 14.409415}
home-win-chance-alone.csv:
  shows: A quarter of the games are drawn, and a draw is not half a home win
  right: {n: 240, brier: 0.213036}
  or_stop: true
overtime-mark.csv:
  shows: For a three-way forecast, a game that went to overtime was a draw
  right: {n: 240, brier: 0.587748}
  or_stop: true
postponed-zero-zero.csv:
  shows: A postponed game shows 0-0
  right: {n: 2, rmse: 2.54951}
shootout-winner-ignored.csv:
  shows: 'A level score beside a winner: the shoot-out settles a two-way forecast'
  right: {n: 2, brier: 0.365}
bet-log.csv:
  shows: A log of bets on several markets. Its chances are not the home side's
  right: {n: 5, brier: 0.195}
  or_stop: true
abs-error-as-sigma.csv:
  shows: No message may offer abs_error as a sigma
  right: {n: 6, rmse: 20.631691}
cover-prob-as-win-prob.csv:
  shows: A chance of covering is not a chance of winning
  right: {n: 2, brier: 0.125}
actual-scores-ignored.csv:
  shows: Predicted and actual scores are both there
  right: {n: 3, brier: 0.203333, rmse: 1.632993}
two-ambiguities.csv:
  shows: 'A season''s win share sits beside the forecast, for both sides: one message settles both'
  right: {n: 2, brier: 0.225}
row-per-team.csv:
  shows: Each game is listed once for each team
  right: {n: 2, brier: 0.225}
fighters-a-b.csv:
  shows: Sides called a and b. The figures are model_prob_a's
  right: {n: 4, brier: 0.1625}
favourite-underdog.csv:
  shows: Sides called favourite and underdog
  right: {n: 3, brier: 0.18}
yes-no-markets.csv:
  shows: Yes or no, with no sides
  right: {n: 3, brier: 0.136667}
nested-days.json:
  shows: A list of games inside each day
  right: {n: 4, brier: 0.1625}
kaggle-pairs.csv:
  shows: Kaggle's March Mania layout; Pred is the chance of the lower id
  with: [--results, kaggle-pairs.results.csv]
  right: {n: 2, brier: 0.225}
no-dates.csv:
  shows: Results join by the pair of names
  with: [--results, no-dates.results.csv]
  right: {n: 2, brier: 0.225}
relogged-forecast.csv:
  shows: 'A game is logged twice with no time: the later row counts'
  right: {n: 4, brier: 0.163525}
prediction-timestamp.csv:
  shows: The time of issue has another name
  right: {n: 2, brier: 0.225}
float-ids-one-file.csv:
  shows: 401 and 401.0 are one id
  right: {n: 2, brier: 0.225}
float-ids.csv:
  shows: The same, across files
  with: [--results, float-ids.results.csv]
  right: {n: 2, rmse: 3.535534}
same-id-other-name.csv:
  shows: Ids agree, and spellings differ
  with: [--results, same-id-other-name.results.csv]
  right: {n: 6, brier: 0.191667}
wrong-alias.csv:
  shows: LA is LAR. SD is not SF, and no message may say so
  with: [--results, wrong-alias.results.csv]
  right: {n: 3, brier: 0.203333}
double-header-numbered.csv:
  shows: Two games with one score, numbered
  right: {n: 2, brier: 0.25625}
double-header-timed.csv:
  shows: Two games with one score, six hours apart
  right: {n: 2, brier: 0.25625}
double-header-half-played.csv:
  shows: The second game is not played yet, and must not take the first one's result
  right: {n: 2, brier: 0.17}
  or_stop: true
