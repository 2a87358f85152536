from pathlib import Path


def run_summary(results: Path, *, has_tables: bool) -> str:
    return f"The results are in {results}."
