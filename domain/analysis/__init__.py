"""Estimates of winning chances, luck and mistakes. docs/reference/evaluator.md describes them."""
