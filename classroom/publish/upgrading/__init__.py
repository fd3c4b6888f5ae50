"""`mlcourse upgrade`: three-way merges of a course folder's files.

Throughout, `base` is what the folder was given, `theirs` is what the instructor has made of it,
and `ours` is the version that it is being brought to.
"""
