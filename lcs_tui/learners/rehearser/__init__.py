"""Rule search over remembered trials, after the "restrict/generalize" routines that Whitney wished for."""
