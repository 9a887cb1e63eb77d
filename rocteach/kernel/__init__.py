"""Smooth ROC curves (lessons 4 and 5). Start at estimate.py."""
