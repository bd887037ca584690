"""Sparse cells as equal tiles, of which only the occupied ones are kept."""
