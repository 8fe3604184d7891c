"""Changes to a page's text that keep every other byte. Nothing here reads a file or the index."""
