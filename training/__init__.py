"""Makes the evaluators' weights. docs/reference/evaluator.md describes the method."""
