"""Text and a schema in, a page and its claims out. Nothing here reads a user's files or knows of other pages."""
