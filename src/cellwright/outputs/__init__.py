"""What a run puts out: worlds, pictures and movies as files, and its progress."""
