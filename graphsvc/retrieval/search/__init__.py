"""The reading list: text, vector and graph ranks, fused, with the pages that are still current first."""
