# How each table is shown. A column is [key, heading, format], and is dropped when it is empty throughout.
statistics:
  caption: Three kinds of statistic, and the question each one settles.
  columns: [[family, Family, label], [statistic, Statistic, text], [answers, What it answers, text]]
  rows:
    - {family: Mean, statistic: RMSE and bias of the margin, answers: "How far off is the forecast, and does it lean one way?"}
    - {family: Sigma, statistic: "sd(z), where z is the error divided by σ", answers: "Are the errors the size that the model said to expect? They are if sd(z) is 1."}
    - {family: Probability, statistic: Brier score and log-loss, answers: "How good is the chance of a win? A fault in either the mean or σ shows here."}
evidence:
  caption: How firmly a thing is said.
  columns: [[grade, Evidence, label], [when, When, text], [says, What the site says, text]]
  rows:
    - {grade: Clear, when: The figure is past the bar below, says: That it is so}
    - {grade: Suggestive, when: Only its 95% interval excludes the honest value, says: "That there are signs of it, which could be chance"}
    - {grade: None, when: The interval includes the honest value, says: How large a fault the games so far rule out}
cumulative:
  caption: Each row holds every game in which both teams had played at least that many (gp).
  columns: [[cutoff, Cutoff, at_least], [status, Status, verdict], [sd_z, sd(z), fixed3], [sd_z, 95% interval, ratio_span], [n, Games, count], [rmse, RMSE, fixed2], [bias, Bias, signed2]]
season_parts:
  caption: Every settled game, with no floor. A season is early until both teams have played ten games. A status is one 95% test.
  columns: [[part, Part of the season, word], [status, Status, verdict], [sd_z, sd(z), fixed3], [sd_z, 95% interval, ratio_span], [n, Games, count], [rmse, RMSE, fixed2]]
cumulative_probabilities:
  caption: Each row holds every game in which both teams had played at least that many (gp).
  columns: [[cutoff, Cutoff, at_least], [n, Games, count], [rmse, RMSE, fixed2], [bias, Bias, signed2], [brier, Brier, fixed4], [log_loss, Log-loss, fixed4]]
buckets:
  caption: One row for each count of games played by the less experienced side.
  columns: [[games_played, Bucket, bucket], [n, Games, count], [rmse, RMSE, fixed2], [bias, Bias, signed2], [sd_z, sd(z), fixed3], [sd_z, 95% interval, ratio_span], [brier, Brier, fixed3]]
sigma_bands:
  caption: Games banded by the σ that the model gave them. If σ is honest, the last two columns match.
  columns: [[sigma_low, σ band, sigma_band], [n, Games, count], [mean_sigma, Mean σ, fixed2], [residual_sd, sd of errors, fixed2]]
tails:
  caption: Where the errors fall, beside a Gaussian with the same σ.
  columns: [[range, Size of error, label], [share, Share of games, percent2], [gaussian, Gaussian, percent2]]
pit:
  caption: The histogram's figures.
  columns: [[bin, Percentile, percent_bin], [n, Games, count], [share, Share, percent]]
tournament:
  caption: Tournament games, with no floor. Compare the predicted σ with the sd of errors.
  columns: [[season, Season, label], [market, Market, label], [n, Games, count], [rmse, RMSE, fixed2], [bias, Bias, signed2], [pred_sigma, Predicted σ, fixed2], [residual_sd, sd of errors, fixed2], [actual_sd, sd of results, fixed2]]
versus_market:
  caption: Every settled game that has both a forecast and a quote, with no floor. A negative difference favours the model.
  columns: [[market, Market, word], [verdict, Model is, verdict], [metric, Score, word], [model_score, "Model's", score], [market_score, "Market's", score], [difference, Difference, signed_score], [difference, 95% interval, score_span], [n, Games, count]]
recalibration:
  caption: Each correction, scored only on games later than those it was fitted on. A positive gain is an improvement.
  columns: [[change, Correction, word], [verdict, Verdict, verdict], [metric, Score, word], [before, As is, score], [after, Corrected, score], [gain, "Gain, 95% interval", score_span], [n, Games, count]]
left_out:
  caption: Ledger rows that the Calibration page does not score.
  columns: [[reason, Reason, word], [n, Rows, count]]
all_left_out:
  caption: Ledger rows that the Calibration pages do not score.
  columns: [[competition, Competition, text], [model, Model, text], [reason, Reason, word], [n, Rows, count]]
quotes:
  caption: What became of the quotes. Each side of a market counts as one.
  columns: [[reason, Status, word], [n, Quotes, count]]
score_summary:
  caption: Every settled game, with no floor. Lower is better for each score.
  columns: [[metric, Score and its convention, convention], [score, Value, score], [score, 95% interval, score_span]]
baselines:
  caption: The model beside each baseline, on the games that both forecast. A negative difference favours the model.
  group: [[against, Against the, word]]
  columns: [[metric, Score, word], [verdict, Model is, verdict], [model_score, Model, score], [other_score, Baseline, score], [difference, "Difference, 95% interval", score_span], [n, Games, count]]
versus_models:
  caption: This model beside each other one, on the games and outcomes that both forecast. A negative difference favours this one.
  columns: [[against, Against, text], [verdict, This model is, verdict], [metric, Score, word], [model_score, This model, score], [other_score, Theirs, score], [difference, "Difference, 95% interval", score_span], [n, Games, count]]
reliability:
  caption: Forecasts in ten bins of probability. A bin includes its lower edge.
  group: [[outcome, "", outcome]]
  columns: [[bin, Bin, percent_bin], [status, Status, verdict], [mean_forecast, Given, percent], [observed, Happened, percent], [observed, 95% interval, percent_span], [n, Games, count]]
corp:
  caption: The Brier score is uncertainty, less discrimination, plus miscalibration.
  columns: [[uncertainty, Uncertainty, fixed4], [discrimination, Discrimination, fixed4], [miscalibration, Miscalibration, fixed4], [brier, Brier score, fixed4]]
score_over_time:
  caption: The chart's figures.
  columns: [[period, Period from, day], [n, Games, count], [score, In the period, score], [running_score, All games so far, score]]
covers:
  caption: How often the side that the model preferred beat the line. Pushes are counted apart.
  columns: [[market, Market, label], [verdict, Against 50%, lean], [cover_rate, Cover rate, percent], [cover_rate, 95% interval, percent_span], [n, Decided, count], [covered, Covered, count], [pushes, Pushes, count]]
cover_calibration:
  caption: The model's chance that the first-named side covers, or that the total goes over, beside how often it did.
  group: [[market, "Market:", label]]
  columns: [[bin, Bin, percent_bin], [status, Status, verdict], [mean_forecast, Given, percent], [observed, Happened, percent], [observed, 95% interval, percent_span], [n, Games, count]]
line_moves:
  caption: Games in which the market moved between open and close.
  columns: [[market, Market, label], [verdict, Against 50%, lean], [toward_model, Toward the model, percent], [toward_model, 95% interval, percent_span], [n, Moves, count]]
surprises:
  caption: The results that the model expected least.
  columns: [[match_id, Match, fixture], [result, Result, result], [p_result, Chance given, percent], [pred_margin, Forecast margin, signed1]]
latest_forecasts:
  caption: The latest games, newest first. Margins and chances start from the first-named side.
  columns: [[match_id, Match, fixture], [result, Result, result], [pred_margin, Margin, signed1], [margin_sigma, σ, fixed1], [p_home, Chances, chances]]
divergence:
  caption: Each side's chance.
  group: [[match_id, "", fixture], [gate, "", gate]]
  columns: [[side, Winner, side], [p_model, Model, percent], [q_market, Market, percent], [edge, Edge, signed_points]]
line_divergence:
  caption: The gap is the model's figure less the market's.
  columns: [[match_id, Match, fixture], [gap, Gap, signed1], [model_line, Model, fixed1], [market_line, Market, fixed1], [gate, Gate, gate]]
question_divergence:
  caption: The chance of yes. The edge is the model's less the market's, in percentage points.
  columns: [[match_id, Match, fixture], [edge, Edge, signed_points], [p_model, Model, percent], [q_market, Market, percent], [gate, Gate, gate]]
gate_rules:
  caption: The five rules, with counts of matches.
  columns: [[rule, Rule, word], [fires, Fires when, text], [n_fired, Fired, count], [n_not_checked, Not checked, count]]
kill_criterion:
  caption: Mean log-loss on the games that count. The difference is the champion's less the baseline's.
  columns: [[competition, Competition, text], [status, Status, verdict], [n, Games, count], [champion_log_loss, M★, fixed4], [baseline_log_loss, Baseline, fixed4], [difference, Difference, signed_score], [limit, Fires above, signed_score]]
champion_candidates:
  caption: The candidates, on the earlier games that all of them forecast.
  columns: [[competition, Competition, text], [candidate, Model, text], [n, Games, count], [log_loss, Log-loss, fixed4], [chosen, Chosen, word]]
tournament_teams:
  caption: Each team's chance of reaching each round, with an interval for the last. The CSV has one for every round.
  columns: [[team, Team, text], [last, 95% interval, percent_span]]
all_models:
  caption: Each name leads to that model's own pages.
  group: [[competition, "", text]]
  columns: [[model, Model, text], [answer, "Trusted?", verdict], [market, Against the market, verdict], [flaw, Worst clear fault, word], [n, Games, count]]
all_competitions:
  caption: Each name leads to that competition's own pages.
  columns: [[competition, Competition, text], [answer, "Trusted?", verdict], [market, Against the market, verdict], [flaw, Worst clear fault, word], [n, Games, count]]
scoreboard:
  caption: Ranked by the gap alone.
  columns: [[name, Entry, text], [rank, Rank, count], [gap, Gap, signed_score], [mae, MAE, fixed2], [log_loss, Log-loss, fixed4], [winners_share, Winners picked, percent], [ats_share, Against the spread, percent], [ats, Won–lost, record], [total_mae, MAE of totals, fixed2], [n, Games, count]]
model_scores:
  caption: Every settled game. A level result counts as a winner missed.
  columns: [[competition, Competition, text], [name, Model, text], [n, Games, count], [winners_share, Winners picked, percent], [mae, MAE, fixed2], [log_loss, Log-loss, fixed4], [total_mae, MAE of totals, fixed2]]
snapshots:
  caption: Newest first, with the headline figures as they stood. The CSV has each hash in full.
  columns: [[id, Sealed, time], [n_settled, Games, count], [rmse, RMSE, fixed3], [sd_z, sd(z), fixed3], [log_loss, Log-loss, fixed4], [n_findings, Alterations, count], [sealing, Made, word], [short_hash, Hash, label]]
finding_turns:
  caption: Each finding when it became clear, or ceased to be. Newest first.
  group: [[id, From, time]]
  columns: [[topic, Finding, word], [verdict, Verdict, verdict], [subject, About, word]]
latest_changes:
  caption: Headline figures in the last two snapshots.
  columns: [[figure, Figure, word], [before, Before, fixed4], [after, After, fixed4], [move, Change, signed_score]]
breakdowns:
  caption: Every settled game. A group needs 30 games to be judged, and 30 outside it.
  columns: [[group, Group, text], [verdict, Weak spot, verdict], [bias, Bias, bias], [market_gap, Gap to market, signed3], [n, Games, count], [rmse, RMSE, fixed2], [log_loss, Log-loss, fixed3]]
breakdown_groups:
  caption: Every settled game. A group is never judged on its raw score, since some games are harder for anyone.
  group: [[by, By, word]]
  columns: [[group, Group, text], [verdict, Weak spot, verdict], [bias, Bias, bias], [market_gap, Gap to market, signed3], [n, Games, count], [rmse, RMSE, fixed2], [log_loss, Log-loss, fixed3]]
teams:
  caption: The furthest out each way, of the teams with enough games. The CSV has them all.
  columns: [[team, Team, text], [verdict, Verdict, verdict], [bias, Bias, bias], [n, Games, count]]
returns:
  caption: Edges are in percentage points, and profits in units. One size of edge, fixed beforehand, is judged, since the luckiest of several would look like skill.
  group: [[market, "Market:", word]]
  columns: [[min_edge, Edge over, points], [verdict, Verdict, verdict], [n, Bets, count], [profit, Profit, signed1], [yield, Yield, percent], [yield, 95% interval, percent_span], [drawdown, Largest drawdown, fixed1]]
question_scores:
  caption: The simple guess gives every game the share of these games in which it happened. Lower is better.
  columns: [[question, Question, word], [verdict, Against the guess, verdict], [log_loss, Log-loss, fixed4], [base_rate_log_loss, The guess's, fixed4], [brier, Brier, fixed4], [n, Games, count]]
question_markets:
  caption: Model and market, in the games with a price. Lower is better.
  columns: [[question, Question, word], [market_verdict, Against the market, verdict], [priced_log_loss, Log-loss, fixed4], [market_log_loss, The market's, fixed4], [market_gap, "Gap, 95% interval", score_span], [n_priced, Games, count]]
question_reliability:
  caption: Forecasts in ten bins of probability. A bin includes its lower edge.
  group: [[question, "Question:", word]]
  columns: [[bin, Bin, percent_bin], [status, Status, verdict], [mean_forecast, Given, percent], [observed, Happened, percent], [observed, 95% interval, percent_span], [n, Games, count]]
