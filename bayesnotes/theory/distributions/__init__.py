"""How the features of one class are distributed."""
