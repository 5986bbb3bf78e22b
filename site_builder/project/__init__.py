"""A project's own files: its settings, wording and overrides, and reading and writing them safely."""
