"""Files that a run leaves behind: worlds, pictures and movies."""
