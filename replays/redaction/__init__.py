"""How many secrets redaction catches in real conversations, and what else it masks."""
