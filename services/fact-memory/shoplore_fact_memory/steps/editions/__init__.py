"""The one engine behind documents, the brief, the interview and imported lists: first plan, then apply."""
