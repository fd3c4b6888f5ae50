"""The only code that knows the gradebook's tables. It offers typed values."""
