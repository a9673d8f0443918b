"""Who speaks when in a film: media -> speech -> fusion -> scoring. Knows nothing of Django."""
