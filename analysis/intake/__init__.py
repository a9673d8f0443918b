"""How films come in: uploads, folders that are read in place, and spreadsheets."""
