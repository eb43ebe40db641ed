"""The commands that do more than call a public function and print its result. program.py lists them all."""
