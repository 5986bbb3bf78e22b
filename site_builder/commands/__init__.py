"""One module a command. Each is imported only when it is run, which keeps start-up short."""
