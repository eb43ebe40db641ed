"""The board in a browser. The server holds the rules and the games; the page only shows and asks."""
