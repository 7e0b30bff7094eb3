"""An experiment: a world, a learner, their settings, a seed and a journal of what the user did."""
