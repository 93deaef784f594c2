import pandas as pd
import pytest


@pytest.fixture
def scale(run, write, tmp_path):
    """Scale a text or a frame, and give the table that is written and all that is said."""

    def scale(data, options):
        write(data if isinstance(data, str) else data.to_csv(index=False))
        done = run(f"scale in.csv {options} -o out.csv --save-recipe r.json")
        assert done.exit_code == 0, done.stderr
        return pd.read_csv(tmp_path / "out.csv"), done.stderr

    return scale


@pytest.fixture
def refusal(run, write, tmp_path):
    def refusal(data, options):
        write(data)
        done = run(f"scale in.csv {options} -o refused.csv")
        assert done.exit_code
        assert not (tmp_path / "refused.csv").exists()
        return done.stderr.partition("Error:")[2]

    return refusal
