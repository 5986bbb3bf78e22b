# The words of a column's name, by what they say. A word that is not here may be a model's name.
# Whose it is. A file that calls its sides a and b, or red and blue, adds those words: see sides.py.
home: home host hosts heim local casa mandante domicile dom thuis hemma
away: away road visitor visitors visiting vis guest guests gast visita visitante fora exterieur ext uit trasferta ospite auswarts borta
draw: draw draws tie tied empate remis unentschieden nul pareggio gelijk
pick: pick picked picks tip tipped selection selected side lean call favourite favorite fav favored favoured
# Who says so.
forecast: pred preds predict predicted prediction predictions proj projected projection forecast fcst model
  modelo modele pronostico pronostic prono previsao prognose my mine our exp expected est estimated prediccion
guess: guess sim simulated fair mu lambda xg says hat
actual: actual act real final true observed happened ft
market: vegas market mkt book bookie bookmaker sportsbook implied imp close closing open opening opener sharp
  novig vig devig devigged pinnacle dk fd kalshi polymarket
bet: bet wager
# What it is.
chance: p prob probs proba probability probabilities chance chances likelihood expectancy wp probabilidad probabilidade probabilite probabilita
percent: pct percent percentage perc %
confidence: confidence conf certainty confianza
win: win wins won winning victory w gana victoria victoire vitoria sieg
winner: winner ganador vencedor vainqueur gagnant sieger
result: grade settlement result results res outcome resultado resultat risultato ergebnis uitslag ftr target label
correct: correct hit right success acierto accurate
score: score scores scored points pts point goals goal runs goles gols gol placar tore buts marcador scoreline
margin: margin mov
diff: diff difference differential by
spread: spread line handicap
total: total totals
sigma: sigma sig sd std stdev stddev dev deviation uncertainty σ ±
odds: odds odd price cuota cote momio decimal american
ml: ml moneyline markets
btts: btts bts
team: team teams name fighter player club school corner abbr abbrev abbreviation code short full equipo equipe squadra
id: id pk
game: game match matchup fixture event fight bout partido jogo
time: date day time datetime dt at when on utc iso kickoff start fecha data datum
stamp: timestamp ts
made: created generated logged run issued made recommended
status: status state estado
done: completed complete finished played resolved settled graded
filler: did if the of a s is was to for in flag value y yes su
# One scoreline of many. It may be the forecast, but its chance is not that of a win.
likeliest: top exact
# What rules a column out as the forecast or the result of a whole game.
other: edge ev error err abs absolute resid residual delta gap cover covered covers ats over under ou or no
  not dnb double half halftime ht fh quarter period inning innings first set sets map rank ranking seed last
  prev previous prior avg average roll rolling ewma recent season career record form streak rate ratio per
  allowed against pitcher starter sp qb coach goalie loss lose losses brier logloss stake kelly profit units
  roi clv lower upper low high lo hi min max ci clean plus minus feature feat rest injury corners
  cards shots yards method upset division conference city venue logo url bucket tier bin threshold updated
  history fg pyth pythag pythagorean nrfi yrfi ot overtime push quantile percentile q ko tko submission
  decision advance qualify public money tickets acc accuracy auc mae rmse weight
