"""Reports and frozen studies."""
