"""From a fetched run to its commit: the inbox, what is in hand, the outboxes and the ledger."""
