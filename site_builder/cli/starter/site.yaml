title: Forecast report
# author: Your name
# base_url: https://example.org/forecasts/

# Name your files here, and `make publish` and the workflow need nothing more.
# ledger: forecasts.csv
# results: results.csv
# odds: odds.csv

# Columns that are not recognised, as field: column.
# map:
#   pred_margin: My number

# Other spellings of a team, as spelling: name.
# aliases:
#   Man United: Manchester United

# The zone of times that give none.
# timezone: America/New_York
