"""Functions over a Graph: plan a question, walk, search, and fuse."""
