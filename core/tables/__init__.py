"""Users' tables, in and out: formats, columns and labels."""
