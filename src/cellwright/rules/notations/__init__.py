"""A module for each way to write a rule as a line of text."""
