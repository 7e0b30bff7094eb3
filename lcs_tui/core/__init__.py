"""What learners and worlds stand on: bits, populations, events and the cycle driver."""
