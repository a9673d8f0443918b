"""`./run benchmark NAME` runs `main` of the module of that name."""
