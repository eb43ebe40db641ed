"""A toolkit for output: results and their parts, plots, templates, wording, CSV and JSON."""
