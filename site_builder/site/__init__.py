"""A report, as pages: Jinja, then Markdown, then glossary links, then a check of every link."""

LEDGER_DOWNLOAD = "data/ledger.csv"
# How the pages were written, for `diff` and `verify`. It is apart so that prose never changes `report.json`.
BUILD_RECORD = "build.json"
