"""Rebuild a submission, run it confined, judge it outside, and record the result."""
