"""Genesys, or Tracker (Jefferson and others): whole programs are scored, culled and mated."""
