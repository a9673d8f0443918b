"""An example library of invented films, for trying every view and report on an empty site."""
