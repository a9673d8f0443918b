"""A film's characters and conversations, and the review that asks about its doubts."""
