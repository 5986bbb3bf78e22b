"""Every figure and verdict, as tables. Each block is a module; `assemble` puts them together."""
