"""A census of what random soups leave behind."""
