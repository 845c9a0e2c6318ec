"""The short cuts. The tests hold each to the numbers of an unmodified forward pass."""
