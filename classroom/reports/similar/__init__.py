"""The class report's section on pairs of submissions that share what is rare in the class."""
