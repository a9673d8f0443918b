"""Help: the pages of docs/, served by the site."""
