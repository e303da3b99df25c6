"""The web page: a thin layer over the API that keeps no state."""
