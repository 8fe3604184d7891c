"""The SQLite index: a function of the pages and `graphsvc.toml`, which can be deleted at any time."""
