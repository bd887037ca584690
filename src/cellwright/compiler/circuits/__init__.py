"""Rules as networks of gates, and the searches that make them small."""
