"""What comes in: rosters, deadlines and submissions."""
