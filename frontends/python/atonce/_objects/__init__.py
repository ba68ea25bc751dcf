"""The one model of Python's objects. The rest of the package uses it, and it uses none of the rest."""
