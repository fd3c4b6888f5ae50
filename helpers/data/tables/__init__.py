"""Reading a table as people really save it, for lectures and for rosters."""
