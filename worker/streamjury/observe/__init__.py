"""How a worker is watched: metrics, health and logs."""
