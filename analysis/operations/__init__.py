"""Status, backups, and verifying files."""
