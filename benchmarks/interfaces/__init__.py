"""Each feature, timed through each interface that users call."""
