"""The slide layout, which the PDF deck and the PowerPoint writer share."""
