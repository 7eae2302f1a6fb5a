"""Disputes. Players file them, the operator rules on them, and each comes with an audit."""
