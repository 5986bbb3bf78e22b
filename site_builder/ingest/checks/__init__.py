"""Stopping a reading that cannot be right."""
