"""Golly's .rule files: their sections, and where they are looked for."""
