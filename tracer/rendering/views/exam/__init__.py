"""The views of `--detail exam`: what a student writes by hand for full marks."""
