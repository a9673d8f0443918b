"""From several channels' frames to one timeline."""
