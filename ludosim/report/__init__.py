"""A toolkit for output: tables, plots, templates, wording, CSV and JSON."""
