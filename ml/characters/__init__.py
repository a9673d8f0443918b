"""Who speaks and to whom, once people's corrections are applied to a film's lines."""
