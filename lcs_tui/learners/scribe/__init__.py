"""Whitney's rules over strings of any length: scribe, talker and enzyme are three settings of this one engine."""
