"""A knowledge graph over Markdown pages in git."""
