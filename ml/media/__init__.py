"""From a media file to 16 kHz channels on the film's own clock."""
