"""The kinds of study, each in a folder of its name. runs/kinds.py finds them."""
