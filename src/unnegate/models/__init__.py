"""Downloading the parser, and the cache that holds it and the generators."""
