"""Poker apps on the pokerdat runtime."""
