"""The `mlcourse` command. Only instructors have this package."""

__all__: list[str] = []
__version__ = "0.2.0"
