"""Files become tables; columns get a type and a profile."""
