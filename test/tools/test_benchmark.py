"""The benchmark runs. Its figures are not judged here."""

import subprocess
import sys
from pathlib import Path

BENCHMARK = Path(__file__).parent.parent.parent / "tools/benchmark.py"


def test_benchmark_prints_its_tables():
    command = [sys.executable, BENCHMARK, "--scale", "0.001", "--runs", "1"]
    command += ["--table=reference", "--table=growth", "--only=^[^,]*$"]  # Others need Flang.
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = [line.split(" | ")[0] for line in report.splitlines()]
    assert {"| start-up", "| derived types", "| map members", "| split chunks"} <= set(rows)
