"""The list of films, series, editions and fields, and what is done to several films at once."""
