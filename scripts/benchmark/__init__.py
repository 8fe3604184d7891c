"""Times graphsvc on generated vaults or any folder. Run `python -m scripts.benchmark --help`."""
