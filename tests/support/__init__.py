"""What tests and benchmarks construct: media files, libraries and running sites."""
