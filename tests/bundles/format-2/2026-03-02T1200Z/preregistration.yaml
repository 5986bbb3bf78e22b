champion: trees
checkpoint: {games: 2}
