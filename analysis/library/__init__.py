"""The list of films, and what can be done to several at once."""
