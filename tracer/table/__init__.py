"""Reading a table, and counting its rows."""
