"""Practice mode: blanks are shown a few at a time, and each answer is marked on submission."""
