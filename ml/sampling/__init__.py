"""A corrected share from a random sample of moments that a person has listened to."""
