"""The papers' claims, what the chapters found, and the rule that sets one against the other."""

from fairkit.book.ledger.evidence import entries
from fairkit.book.ledger.pages import Place, claims_tables, index_table, places, tally
from fairkit.book.ledger.verdicts import Entry

__all__ = ["Entry", "Place", "claims_tables", "entries", "index_table", "places", "tally"]
