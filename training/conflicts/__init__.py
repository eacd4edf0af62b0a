"""Fits the weights of conflict detection."""
