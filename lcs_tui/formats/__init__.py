"""Files: worlds, rules, saves and exports."""
