def make_semantic_unit_expander() -> None:
    raise NotImplementedError
