"""Rules, presets and board geometry: plain data, validated once."""
