"""What must last, in SQL: agencies, keys, cases and the audit trail. Only the gateway and the CLI come here."""
