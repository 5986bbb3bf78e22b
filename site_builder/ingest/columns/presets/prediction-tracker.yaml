about: thepredictiontracker.com
headers: [[home, road, line, lineavg], [home, road, line, lineopen], [home, road, line, linesag]]
date_order: month_first
spread_sign: favourite_positive
fields:
  kickoff: date
  neutral: neutral
  home: home
  away: road
  home_score: hscore
  away_score: [rscore, vscore]
  actual_margin: actual
  spread_line: line
  opening_spread: lineopen
# Each other "line" column is one system's margin, except the market's (open, midweek, and "ca", which
# adjusts it) and the summaries of the rest, such as lineavg and line_avgdiff.
model_columns: "line(?!avg|(?:open|midweek|med|median|mean|std|sd|ca|diff)$)(.+)"
# A cancelled game is listed as 0-0.
leave_out: cancelled
