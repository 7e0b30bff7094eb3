"""Whitney's networks: whole classifier systems in layers, each reading one board and posting to another."""
