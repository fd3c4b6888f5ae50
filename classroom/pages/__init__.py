"""Self-contained HTML pages: no script, font or style is fetched from anywhere."""
