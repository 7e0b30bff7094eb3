"""After Smith's LS-1 (1980): the genetic algorithm breeds whole rule sets, and no single rule gets credit."""
