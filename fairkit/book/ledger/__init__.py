"""The papers' claims, what the chapters found, and the rule that sets one against the other."""
