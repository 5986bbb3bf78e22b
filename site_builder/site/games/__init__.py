"""Every game of each competition's leading model: the tables of `games.html`, and a page for each team."""
