about: The Odds API, version 4, as its JSON is saved
headers: [[commence_time, home_team, away_team, bookmakers.key, key, name, price]]
fields:
  match_id: id
  kickoff: commence_time
  home: home_team
  away: away_team
  book: bookmakers.key
  quoted_at: last_update
  market: key
  side: name
  line: point
  price: price
