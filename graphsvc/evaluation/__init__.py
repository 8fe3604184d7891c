"""Scoring a vault's edges and answers against labelled suites, through the service that users call."""
