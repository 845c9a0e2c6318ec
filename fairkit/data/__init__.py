"""Where each data set comes from, one reader per format, and the bundled texts."""
