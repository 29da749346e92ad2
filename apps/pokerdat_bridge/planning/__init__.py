"""Find a set of deals that holds every answer and can be drawn from evenly.

Uniform on a superset, then rejection, is uniform on the answers. So the analysis may keep too much,
but must never drop a deal that could meet the condition.
"""
