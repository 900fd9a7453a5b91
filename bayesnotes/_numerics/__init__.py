"""Numerical methods that keep their accuracy where a textbook formula would overflow or cancel.

They take arrays, callables and distributions, and never a Problem or a Rule.
"""
