"""Systems that are trained on the user's own films."""
