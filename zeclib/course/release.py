"""The number of this release. docs/maintainers.md says what else changes with it."""

__version__ = "0.2.0"
