"""Choosing a threshold, and judging the choice.

Read `stakes.py` and `rules.py` with lesson 8, `stability.py` with lesson 9, and `optimism.py`
and `performance.py` with lesson 11.
"""
