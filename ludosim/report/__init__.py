"""Results for people and for other programs: tables, CSV and JSON."""
