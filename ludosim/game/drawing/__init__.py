"""Pictures of a position, as SVG and as text."""
