"""Many runs at once: seeds, learners, presets and settings."""
