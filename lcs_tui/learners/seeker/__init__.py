"""Whitney's goal seeker, and his hybrid of it with rules."""
