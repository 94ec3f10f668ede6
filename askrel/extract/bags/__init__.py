"""Deciding a pair's relations from all the sentences that name both."""
