"""Laying today's files on the record, so that nothing sealed is lost or changed after the game."""
