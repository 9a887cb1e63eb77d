"""Quizzes and exams, as an instructor checks, generates and releases them."""
