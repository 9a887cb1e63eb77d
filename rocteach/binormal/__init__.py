"""The binormal model (lessons 6 and 7). Start at curve.py, then model.py."""
