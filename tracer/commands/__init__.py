"""The command grammar, which the command line and lessons share."""
