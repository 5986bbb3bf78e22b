"""Which column is which field, and a sheet's rows in those fields."""
