"""The code that Apriori and FP-growth share: thresholds, supports, and association rules."""
