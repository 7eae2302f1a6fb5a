"""Makes the evaluators' weights. docs/evaluator.md describes the method."""
