# These run the tools that `make install` put in .venv, so activate it first.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types: [python]
      - id: layers
        name: import layers
        entry: lint-imports
        language: system
        types: [python]
        pass_filenames: false
