"""Tables for pokerdat, and their pins."""
