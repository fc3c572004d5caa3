"""What a model can do. There is no apply, grant or trust here."""
