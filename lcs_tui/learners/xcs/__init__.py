"""XCS (Wilson, 1995), after Butz and Wilson's "An Algorithmic Description of XCS"."""
