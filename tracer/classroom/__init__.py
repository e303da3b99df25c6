"""Marking a class: from a download of files to one result, sheet row and report per student."""
