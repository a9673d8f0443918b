"""Users, their roles and tokens, and the first account."""
