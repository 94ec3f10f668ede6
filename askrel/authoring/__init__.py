"""Write, check and explain templates."""
