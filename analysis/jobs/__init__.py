"""Background work of every kind: starting, claiming, heartbeat, retry and the queue page."""
