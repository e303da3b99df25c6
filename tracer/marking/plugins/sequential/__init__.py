"""Reading a paper line by line, for algorithms whose claims are identified by their position."""
