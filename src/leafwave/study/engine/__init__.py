"""How jobs are called, what they depend on, and how their files are kept."""
