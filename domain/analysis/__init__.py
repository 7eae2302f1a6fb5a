"""Estimates of winning chances, luck and mistakes. docs/evaluator.md describes them."""
