# A project's own glossary.yaml adds terms to these, or replaces them by name. See docs/customising.md.
revised: 2027-01-04
terms:
  - term: Base rate
    aliases: simple guess
    formal: A baseline that gives every game the same forecast, namely the frequency of each outcome, or the mean margin, over the games being scored.
    plain: The best you could do if you knew how often each result happens, but nothing about who is playing.
    where: ledger.html#baselines
  - term: Bias
    formal: The mean error, where an error is the predicted margin \(\hat m_i\) less the actual margin \(m_i\), over \(n\) games. With no margins, it is the first-named side's chance less its result, in percentage points, with a draw as half.
    formula: '\text{bias} = \frac{1}{n}\sum_i (\hat m_i - m_i)'
    plain: Whether the misses lean one way. Above zero, the model rates the home (or first-named) side too highly.
    where: calibration.html#mean
  - term: Bootstrap
    formal: Estimating how much a statistic varies by recomputing it on samples drawn, with replacement, from the data. Here the units drawn are teams, and the spread is corrected for each game having two of them.
    plain: Replaying the record many times with a different mix of teams, to see how much a figure owes to luck.
    where: [methods.html#intervals, calibration.html#cumulative]
  - term: Brier score
    aliases: Brier
    formal: >-
      The mean squared gap, over \(n\) games, between forecast probabilities \(p\) and outcomes \(y\) coded 0 or 1. With two outcomes it uses
      the first-named side's probability alone, runs from 0 to 1, and counts a tie as one half. With three it is summed over
      the outcomes \(k\) and runs from 0 to 2. Both are proper scores. The realised-outcome form, the last below,
      looks only at the chance given to what happened. With three outcomes that form is not proper, so it is
      reported but never used for a verdict.
    formula:
      - '\text{two-way} = \frac{1}{n}\sum_i (p_i - y_i)^2'
      - '\text{three-way} = \frac{1}{n}\sum_i \sum_k (p_{ik} - y_{ik})^2'
      - '\text{realised} = \frac{1}{n}\sum_i (1 - p_{i,\text{result}})^2'
    plain: How far the stated chances were from what happened; lower is better. Equal chances for everything score 0.667 with three outcomes, and 0.25 with two if no game is tied.
    where: [ledger.html#scores, ledger.html#corp]
  - term: Calibration
    aliases: [calibrated, miscalibration]
    formal: Probabilities are calibrated when, among the occasions on which an outcome is given a forecast probability \(\hat p\) of \(p\), it occurs (\(Y = 1\)) with frequency \(p\). It is checked by comparing the mean forecast with the observed frequency in each bin.
    formula: '\Pr(Y = 1 \mid \hat p = p) = p'
    plain: Things given a 70% chance happen about seven times in ten. That makes a forecast honest but not always useful, since the base rate is calibrated too.
    where: [calibration.html#reliability, ledger.html#reliability, calibration.html#sigma]
  - term: Closing consensus
    aliases: [closing market, closing line]
    formal: The median, over bookmakers, of each one's last line or de-vigged probability quoted at or before kickoff.
    plain: What the betting market believed just before the game. It draws on everything known by then, so it is very hard to beat.
    where: [calibration.html#vs-vegas, methods.html#market]
  - term: Closing line value (CLV)
    anchor: closing-line-value
    aliases: [closing line value, CLV]
    formal: >-
      The log of the ratio between the model's probability \(p\) of the result and the de-vigged closing
      probability \(q\) of it, in basis points. Its mean is 10,000 times the market's log-loss less the model's.
      Bettors use the name for something else, the move of a price toward their side before the close, and the
      Ledger reports both.
    formula: '\text{CLV} = 10{,}000 \, \ln \frac{p}{q}'
    plain: Whether the model gave what happened a better chance than the market's last price did. Above zero, the model was the sharper.
    where: ledger.html#clv
  - term: Confidence interval
    aliases: 95% interval
    formal: >-
      A range from a procedure that covers the true value in a stated share of repeated samples, here 95%.
      Intervals for scores come from the bootstrap, and those for comparisons from the standard error. Those for tournament chances are Wilson intervals, which
      cover only the noise of a finite number of simulated runs.
    plain: The values that the evidence leaves open. If the range includes the honest value, no fault has been shown, which is not proof that there is none.
    where: [methods.html#intervals, calibration.html#cumulative]
  - term: Confidence sequence
    formal: A series of intervals, one for each number of games, that all cover the true value at once with the stated probability. This site uses Robbins' normal-mixture boundary (Waudby-Smith and others, 2024).
    plain: A margin of error that stays honest when you check it every day. It is about half as wide again as the usual one.
    where: methods.html#findings
  - term: CORP split
    formal: A decomposition of the Brier score \(S\) by isotonic regression (Dimitriadis, Gneiting and Jordan, 2021). With \(S_c\) the score after the best order-preserving recalibration and \(S_b\) that of the base rate, its parts are miscalibration, discrimination and uncertainty.
    formula: 'S = (S - S_c) - (S_b - S_c) + S_b'
    plain: Divides a score into how hard the games were, how well the model told them apart, and what it lost by misstating its chances.
    where: ledger.html#corp
  - term: Cover rate
    aliases: against the spread
    formal: Among games with a closing spread or total, the share in which the result fell on the same side of the line as the model's forecast. A push, where the result equals the line, is not counted.
    plain: How often the model's side of the line came in. Guessing gets half.
    where: ledger.html#market
  - term: CRPS
    aliases: continuous ranked probability score
    formal: The continuous ranked probability score, which is the squared distance between the forecast's distribution function \(F\) and a step at the actual margin \(m\), over all margins \(x\). The step \(\mathbf{1}[x \ge m]\) is 1 from \(m\) on and 0 before. Here \(F\) is Gaussian.
    formula: '\text{CRPS} = \int \left(F(x) - \mathbf{1}[x \ge m]\right)^2 dx'
    plain: A miss measured in points or goals that also rewards stating the right amount of doubt. Lower is better.
    where: ledger.html#scores
  - term: Cumulative row
    formal: The scored games in which both teams had played at least a given number of games that season. A bucket, by contrast, holds the games at exactly one number.
    plain: Everything from some point of the season onward. It holds many games, so it is steadier than any single bucket.
    where: calibration.html#cumulative
  - term: De-vigging
    aliases: [de-vigged, de-vig]
    formal: Turning each outcome \(k\)'s decimal price \(o_k\) into probabilities \(q_k\) that sum to 1. The power method raises each implied probability to the one exponent \(z\) that achieves this, which takes proportionally more from long shots.
    formula: 'q_k = o_k^{-z}, \qquad \sum_k q_k = 1'
    plain: A bookmaker's prices imply chances that add up to over 100%, and the surplus is its cut. This takes the cut out.
    where: [divergence.html#edges, methods.html#market]
  - term: Divergence
    autolink: false
    formal: The signed gap between model and market for a match still to come. For probabilities it is the [[edge]]; for a spread or total it is in points or goals.
    plain: How far apart the model and the market are.
    where: divergence.html#edges
  - term: Dixon-Coles correction
    aliases: Dixon-Coles
    formal: A factor \(\tau\) on the four lowest scorelines of a Poisson model (Dixon and Coles, 1997), with home rate \(\lambda\), away rate \(\mu\) and dependence \(\rho\). Every other scoreline has \(\tau = 1\).
    formula:
      - '\tau(0,0) = 1 - \lambda\mu\rho, \quad \tau(1,1) = 1 - \rho'
      - '\tau(0,1) = 1 + \lambda\rho, \quad \tau(1,0) = 1 + \mu\rho'
    plain: Football often has more 0–0 and 1–1 draws than independent goals would give. This moves some probability to them from 1–0 and 0–1.
    where: models.html#dixon-coles
  - term: Edge
    autolink: false
    formal: The gap \(E\) between the model's probability \(p\) of an outcome and the market's de-vigged probability \(q\) of it.
    formula: 'E = p_\text{model} - q_\text{market}'
    plain: Positive when the model rates an outcome higher than the market does. It measures disagreement, and is not a tip.
    where: [divergence.html#edges, ledger.html#returns]
  - term: Elo rating
    aliases: Elo
    formal: A team rating \(R\) that moves after each match by \(K\) times the result \(S\) (1, ½ or 0) less the result \(E\) expected from the rating gap \(d\). \(K\) may vary by stage, such as 20 in groups and 32 in knockouts.
    formula: ['R \leftarrow R + K\,(S - E)', 'E = \frac{1}{1 + 10^{-d/400}}']
    plain: A running measure of strength. A team gains by doing better than expected, so an upset moves it most.
    where: models.html#elo
  - term: Evidence
    autolink: false
    aliases: [clear evidence, suggestive]
    formal: The grade of a finding. It is clear outside the confidence sequence, suggestive outside only the 95% interval, and otherwise none.
    plain: How sure the site is. Clear things are stated flatly; suggestive ones could be chance, and often fade as more games come in.
    where: [index.html#findings, methods.html#findings]
  - term: Excess kurtosis
    formal: The fourth central moment of the standardised errors \(z\), whose mean is \(\bar z\), divided by its squared variance, less the Gaussian's value of 3.
    formula: '\frac{\operatorname{mean}\,(z - \bar z)^4}{\left(\operatorname{mean}\,(z - \bar z)^2\right)^2} - 3'
    plain: Above zero, freak results are more common than a bell curve of the same width allows.
    where: calibration.html#tails
  - term: Finding
    autolink: false
    formal: One test of one model, such as its bias or its accuracy against the market, with an estimate, a verdict and a grade of [[evidence]].
    plain: One thing that the games show about a model. The overview lists them, most important first.
    where: [index.html#findings, methods.html#findings]
  - term: Floor
    formal: The number of games that both teams must have played that season for a game to be scored on the Calibration page. By default it is 5, or 0 where that would leave out more than half the games.
    plain: A cutoff that sets aside each season's opening games, when a model knows little about the teams.
    where: [calibration.html, methods.html#left-out]
  - term: Gate
    autolink: false
    formal: A threshold that decides how far a figure can be relied on. A Divergence row's gate status, OPEN or FIRED, comes from the volatility gate. The mean gate and the σ gate are unrelated to it, and are counts of games played.
    plain: A check that a figure must pass before it is taken at face value.
    where: [divergence.html#gate, methods.html#gates]
  - term: Gaussian
    formal: The normal distribution, fixed by its mean and its standard deviation σ. It puts 68.3% of values within 1σ of the mean, 95.4% within 2σ and 0.27% beyond 3σ.
    plain: The bell curve. A forecast made of a margin and a σ is read as one.
    where: calibration.html#tails
  - term: Kalman filter
    aliases: Kalman rating
    formal: A recursive estimate of drifting team strengths that keeps both their means and their covariance, and updates each in proportion to its uncertainty.
    plain: A rating system that knows how unsure it is. It learns fast about a new team and slowly about a familiar one.
    where: models.html#kalman
  - term: Kill criterion
    formal: A pre-registered stopping rule. With \(d\) each game's log-loss for M★ less that for the baseline, it fires at the checkpoint if M★'s loss is infinite or the mean \(\bar d\) over \(n\) games exceeds two standard errors.
    formula: '\bar d > 2 \, \frac{\operatorname{sd}(d)}{\sqrt{n}}'
    plain: A promise to admit failure. If the chosen model is clearly worse than its baseline at a set point, the site says so and stops showing its gaps with the market.
    where: preregistration.html#kill-criterion
  - term: Kolmogorov–Smirnov test
    formal: A test based on the largest gap \(D\), over all values \(x\), between the observed distribution function \(F_n\) of \(n\) standardised errors and the standard Gaussian's, \(\Phi\). Its p-value is the chance of a gap that large if they were the same.
    formula: 'D = \max_x \left| F_n(x) - \Phi(x) \right|'
    plain: Asks whether the errors follow the promised bell curve. With many games it detects even departures too small to matter.
    where: calibration.html#tails
  - term: Log-loss
    formal: The mean of the negative natural logarithm of the probability \(p_{i,\text{result}}\) given to each of \(n\) results. It is never clipped, so one result given probability 0 makes it infinite.
    formula: '-\frac{1}{n}\sum_i \ln p_{i,\text{result}}'
    plain: A measure of surprise that punishes misplaced confidence hard; lower is better. A result given 50% costs 0.69, and one given 10% costs 2.30.
    where: [ledger.html#scores, preregistration.html#kill-criterion]
  - term: M★ (M-star)
    anchor: m-star
    aliases: [M★, M-star]
    formal: The champion model, either named in the pre-registration or picked by its rule as the candidate with the lowest log-loss before a stated date.
    plain: The one model that the forecaster backed in advance, so that a luckier one cannot be put forward later.
    where: preregistration.html#champion
  - term: Mean gate
    formal: The first cutoff whose cumulative RMSE is within 0.5% of the lowest, among cumulative rows that hold at least a tenth of the scored games.
    plain: How many games the teams must have played before the forecasts are about as accurate as they get.
    where: [calibration.html#mean, methods.html#gates]
  - term: Monte Carlo simulation
    aliases: Monte Carlo
    formal: Estimating the probability of an event by the share \(\hat p\) of \(N\) independent random runs in which it occurs. Each run here plays out a tournament from the model's match probabilities, keeping results already known.
    formula: '\hat p = \frac{\text{runs with the event}}{N}'
    plain: Having a computer play the tournament thousands of times, and counting how far each team gets.
    where: [models.html#tournament-chances, models.html#monte-carlo]
  - term: Moneyline
    formal: The market on which side wins, with a third price for the draw in some sports.
    plain: A bet on the winner, with no handicap.
    where: calibration.html#vs-vegas
  - term: Overdue
    formal: Of a sealed forecast, having no result three days after its match, unless the match was postponed or cancelled.
    plain: A forecast whose result should be in by now. Leaving out the results of bad forecasts would flatter a model, so the site says how many there are.
    where: history.html#audit
  - term: Paired comparison
    formal: A comparison of two forecasters by the difference in their scores on the same games, over the same outcomes.
    plain: Both sit the same exam, so neither can gain from having had easier games.
    where: ledger.html#models
  - term: PIT
    aliases: probability integral transform
    formal: The probability integral transform, which is the forecast's distribution function evaluated at the actual margin \(m\). With \(\hat m\) the predicted margin and \(\Phi\) the standard Gaussian's distribution function, it is \(u\), which is uniform between 0 and 1 when the forecast distributions are right.
    formula: 'u = \Phi\left(\frac{m - \hat m}{\sigma}\right)'
    plain: Where the result landed within the forecast, as a percentile. Honest forecasts land everywhere equally often.
    where: calibration.html#pit
  - term: Poisson model
    formal: A model in which the home and away goals \(x\) and \(y\) are independent Poisson counts with means \(\lambda\) and \(\mu\).
    formula: '\Pr(x, y) = \frac{\lambda^x e^{-\lambda}}{x!} \cdot \frac{\mu^y e^{-\mu}}{y!}'
    plain: Treats each side's goals as chance events at its own fixed rate, which gives a probability for every scoreline.
    where: models.html#poisson
  - term: Pre-closing odds
    aliases: [pre-closing, pre-closing market]
    formal: Odds that are marked as taken before the market closed, for a game that has no closing ones.
    plain: An early price. The market knew less then, so it is easier to beat than the last one.
    where: [calibration.html#vs-vegas, methods.html#market]
  - term: Pre-registration
    aliases: pre-registered
    formal: A dated record of the model, the baseline, the test and the point of judgement, fixed before the results that it concerns. Here it is sealed into each snapshot.
    plain: Setting the exam before seeing the answers.
    where: preregistration.html#commitments
  - term: Proper score
    formal: A scoring rule whose expected value is best when the forecast is the true distribution.
    plain: A score that cannot be improved by exaggerating or hedging what you believe.
    where: ledger.html#scores
  - term: Ranked probability score (RPS)
    anchor: ranked-probability-score
    aliases: [ranked probability score, RPS]
    formal: The mean squared gap between the cumulative forecast, of probabilities \(p_j\), and the cumulative outcome, of \(y_j\) coded 0 or 1, over \(K\) ordered outcomes (home, draw, away). Some libraries leave out the division by \(K - 1\).
    formula: '\frac{1}{K-1}\sum_{k=1}^{K-1}\left(\sum_{j=1}^{k} (p_j - y_j)\right)^2'
    plain: A score that counts a draw as nearer to a home win than an away win is, so a near miss costs less. Lower is better.
    where: ledger.html#scores
  - term: Recalibration
    formal: Adjusting a model's output, by a shift or a multiplier fitted on earlier games, without changing the model.
    plain: Correcting a known habit, as you would with a watch that always runs fast.
    where: calibration.html#recalibration
  - term: Reliability diagram
    formal: A plot of how often an outcome occurred against its mean forecast probability, with forecasts grouped in bins.
    plain: A picture of calibration. Points under the diagonal happened less often than forecast, and points above it more often.
    where: [calibration.html#reliability, ledger.html#reliability]
  - term: RMSE
    aliases: [root mean square error, typical miss]
    formal: The root mean square error of \(n\) predicted margins or totals \(\hat m_i\), against the actual ones \(m_i\).
    formula: '\text{RMSE} = \sqrt{\frac{1}{n}\sum_i (\hat m_i - m_i)^2}'
    plain: The size of a typical miss, in points or goals, with large misses counting extra.
    where: calibration.html#mean
  - term: sd(z)
    formal: The sample standard deviation of \(z_i\), which is game \(i\)'s predicted margin \(\hat m_i\) less its actual margin \(m_i\), divided by its \(\sigma_i\).
    formula: 'z_i = \frac{\hat m_i - m_i}{\sigma_i}'
    plain: Real misses compared with promised ones. At 1 the model is honest; above 1 it is over-confident, and below 1 under-confident.
    where: [calibration.html#sigma, calibration.html#cumulative]
  - term: σ (sigma)
    anchor: sigma
    aliases: [σ, sigma]
    formal: The standard deviation that the model states for a game's margin or total.
    plain: The model's own estimate of how far off it may be. About two results in three should land within one σ of the forecast.
    where: [calibration.html#sigma, calibration.html#sigma-bands]
  - term: σ gate
    aliases: sigma gate
    formal: The first cutoff whose cumulative 95% interval for sd(z) includes 1. A cutoff after the first must also differ from the games before it, by a 99% interval. If none qualifies, the gate is not identified.
    plain: How many games the teams must have played before the model's stated uncertainty can be believed.
    where: [calibration.html#sigma, methods.html#gates]
  - term: Snapshot
    formal: A sealed bundle of forecasts, results, odds and commitments, named by its UTC time as YYYY-MM-DDTHH:MMZ. It records the SHA-256 hash of each of its files and of the snapshot before it.
    plain: The data exactly as it stood at one moment. Each page's footer names the one that it was built from.
    where: [history.html#snapshots, methods.html#reproduce]
  - term: Spread
    autolink: false
    formal: The handicap at which the market prices the two sides about evenly. With its sign turned, the first-named side's handicap is the market's forecast of the margin.
    plain: How much the market expects the favourite to win by.
    where: calibration.html#vs-vegas
  - term: Standard error
    formal: The standard deviation of an estimate over repeated samples. For a mean of \(n\) games' values it is their standard deviation divided by \(\sqrt{n}\).
    plain: How far luck typically moves a figure. Four times the games make it half as large.
    where: methods.html#findings
  - term: Total
    autolink: false
    formal: The sum of both sides' scores, or the market's line for that sum.
    plain: How many points or goals the game has in all.
    where: [calibration.html#vs-vegas, calibration.html#tournament]
  - term: Uniform forecast
    formal: A baseline that gives each possible outcome the same probability.
    plain: A coin toss, or a three-sided one where there are draws.
    where: ledger.html#baselines
  - term: Volatility gate
    formal: >-
      Five rules applied to each upcoming match, any one of which turns its status from OPEN to FIRED. By
      default they fire when the match is a pre-registered exclusion, kickoff is over 48 hours away, under
      $50,000 was traded in 24 hours, a de-vigged probability has moved over 0.12, or kickoff is within 2 hours.
    plain: A warning that the market's price may be too early, thin or jumpy to compare with. The row stays visible, with the reason.
    where: divergence.html#gate
  - term: Walk-forward
    formal: An evaluation in which each forecast, and every setting behind it, uses only information from before its game.
    plain: No peeking. The model is tested as if it had been run live.
    where: calibration.html
  - term: Wilson interval
    formal: A confidence interval for a share \(p\) of \(N\) independent trials, found by inverting the score test. For 95%, \(z\) is 1.96.
    formula: '\frac{p + \frac{z^2}{2N} \pm z\sqrt{\frac{p(1-p)}{N} + \frac{z^2}{4N^2}}}{1 + z^2/N}'
    plain: A margin of error for a percentage that stays sensible near 0% and 100%.
    where: [models.html#tournament-chances, methods.html#intervals]
  - term: Drawdown
    formal: The largest fall in the running profit from an earlier peak, in units staked.
    plain: The worst stretch that a bettor would have had to sit through.
    where: ledger.html#returns
  - term: MAE
    aliases: [mean absolute error]
    formal: The mean size of the error, where \(\hat m_i\) is the predicted margin and \(m_i\) the actual margin, over \(n\) games.
    formula: '\text{MAE} = \frac{1}{n}\sum_i |\hat m_i - m_i|'
    plain: How far the forecast misses on average, in either direction.
    where: models.html#scores
  - term: Weak spot
    autolink: false
    formal: A group of games whose bias, or gap to the market, differs for the worse both from zero and from that of the other games, allowing for the number of groups tried.
    plain: A kind of game that the model gets more wrong than the rest, by more than luck would explain.
    where: [weak-spots.html, methods.html#weak-spots]
  - term: Yield
    formal: The profit divided by the amount staked.
    plain: What each unit bet earned on average. With no skill it is a little below zero, because of the bookmaker's margin.
    where: ledger.html#returns
