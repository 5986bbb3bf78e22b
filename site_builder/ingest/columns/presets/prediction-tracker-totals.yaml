about: thepredictiontracker.com, totals
headers: [[home, road, line, totavg]]
date_order: month_first
fields:
  kickoff: date
  neutral: neutral
  home: home
  away: road
  home_score: hscore
  away_score: [rscore, vscore]
  total_line: line
  opening_total: lineopen
model_columns: "tot(?!al|avg|(?:open|midweek|med|median|mean|std|sd|ca)$)(.+)"
model_field: pred_total
leave_out: cancelled
