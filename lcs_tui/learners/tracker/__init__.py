"""Harry Baya's Tracker (2006): try what has most often worked."""
