"""Marking written answers by question: through a small server, or offline in packets."""
