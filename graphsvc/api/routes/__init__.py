"""One module of thin handlers for each feature. Each lists them in `routes`."""
