"""Running chapters, building the book from them, and checking what it ships."""
