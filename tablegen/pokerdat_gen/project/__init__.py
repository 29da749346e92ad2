"""Which tables there are, from which inputs; what is stale; the lock; and embedding.

The modules that decide whether anything is to be done import neither NumPy nor any kind of table,
so a build with nothing to do is quick.
"""
