"""A rule system made for few grades, after Whitney's "whatever was done differently"."""
