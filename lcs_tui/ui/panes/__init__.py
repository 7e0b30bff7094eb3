"""The four panes. None asks which learner or world it shows."""
