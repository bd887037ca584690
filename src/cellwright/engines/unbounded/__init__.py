"""Engines for worlds without edges, and the choice among them."""
