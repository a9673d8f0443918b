"""The Django app: films, their analyses and the pages about them."""
