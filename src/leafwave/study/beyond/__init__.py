"""Experiments that the papers left open."""
