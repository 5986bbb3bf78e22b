about: football-data.co.uk, main leagues
headers: [[Div, Date, HomeTeam, AwayTeam], [Div, Date, HT, AT]]
date_order: day_first
timezone: Europe/London
fields:
  competition: Div
  kickoff: Date
  kickoff_time: Time
  home: [HomeTeam, HT]
  away: [AwayTeam, AT]
  home_score: [FTHG, HG]
  away_score: [FTAG, AG]
# The names of the column prefixes. Any other in capitals is a newer book. The best-price columns (Max, BbMx)
# are no book's, so they are not read.
books:
  1XB: 1xBet
  B365: Bet365
  BF: Betfair
  BFD: Betfred
  BFE: Betfair Exchange
  BMGM: BetMGM
  BS: Blue Square
  BV: BetVictor
  BW: Bet&Win
  CL: Coral
  GB: Gamebookers
  IW: Interwetten
  LB: Ladbrokes
  P: Pinnacle
  PP: Paddy Power
  PS: Pinnacle
  SB: Sportingbet
  SJ: Stan James
  SKB: Sky Bet
  SO: Sporting Odds
  SY: Stanleybet
  VC: VC Bet
  WH: William Hill
  Avg: average
  BbAv: average
quotes:
  - {market: moneyline, phase: open, prices: {home: "{book}H", draw: "{book}D", away: "{book}A"}}
  - {market: moneyline, phase: close, prices: {home: "{book}CH", draw: "{book}CD", away: "{book}CA"}}
  - {market: total, phase: open, fixed_line: 2.5, prices: {over: "{book}>2.5", under: "{book}<2.5"}}
  - {market: total, phase: close, fixed_line: 2.5, prices: {over: "{book}C>2.5", under: "{book}C<2.5"}}
  - {market: spread, phase: open, line: ["{book}AH", AHh, BbAHh], prices: {home: "{book}AHH", away: "{book}AHA"}}
  - {market: spread, phase: close, line: AHCh, prices: {home: "{book}CAHH", away: "{book}CAHA"}}
