"""Who speaks when in a film: media -> voice -> fusion -> scoring. Knows nothing of Django."""
