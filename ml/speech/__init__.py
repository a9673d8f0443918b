"""From a channel to frame probabilities and labelled segments."""
