"""The views of Apriori and FP-growth."""
