"""Report sites for sports forecasters. For notebooks, see `site_builder.api`."""

__version__ = "0.2.0"
