champion: trees
baseline: uniform
checkpoint: {games: 72}
