"""Reading transactions: item lists, invoice and item pairs, a 0/1 matrix, or any table."""
