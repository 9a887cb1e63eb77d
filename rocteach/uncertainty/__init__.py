"""Standard errors, intervals and tests (lessons 9 and 10). Start at standard_errors.py."""
