"""Making agents stronger, and measuring them exactly. Each part has its own output."""
