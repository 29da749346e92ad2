"""Write a table out for programs that are not pokerdat's own: test vectors, and static C."""
