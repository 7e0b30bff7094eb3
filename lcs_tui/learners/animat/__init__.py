"""Two small systems for animats: Wilson's ZCS, and Dorigo and Bersini's classifier system that is Q-learning."""
