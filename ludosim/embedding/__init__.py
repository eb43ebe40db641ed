"""`ludosim embed`: the engine and some entries as a folder of JavaScript and WebAssembly, for an app."""
