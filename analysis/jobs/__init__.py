"""What the workers do. `analysis.tasks` is the Celery face of these."""
