"""Scorers, criteria and the final fit."""
