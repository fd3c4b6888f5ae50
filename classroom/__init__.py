"""The `mlcourse` command. Only instructors have this package."""

__all__: list[str] = []
