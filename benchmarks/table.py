#!/usr/bin/env python3
"""Prints the instructions, time and peak memory of each benchmark that uses measure.hpp.

usage: table.py [--filter REGEX] [--keep FOLDER] PROGRAM...
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}


def rows_of(command: list[str]) -> list[dict[str, Any]]:
    done = subprocess.run([*command, "--benchmark_format=json"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    rows = json.loads(done.stdout)["benchmarks"] if done.stdout.strip() else []
    for row in rows:
        if row.get("error_occurred"):
            sys.exit(f"{row['name']}: {row['error_message']}")
    return [row for row in rows if "items" in row]


def instructions_of(command: list[str], prefix: Path) -> dict[str, float]:
    valgrind = ["valgrind", "--tool=callgrind", "--instr-atstart=no", f"--callgrind-out-file={prefix}"]
    rows = rows_of([*valgrind, *command, "--benchmark_min_time=0"])
    counts = {}
    for number, row in enumerate(rows, 1):
        dump = Path(f"{prefix}.{number}").read_text(errors="replace")
        items, total = (int(re.findall(pattern, dump)[-1]) for pattern in (r"Client Request: (\d+)", r"totals: (\d+)"))
        counts[row["name"]] = total / items
    return counts


def scaled(value: float, units: list[tuple[float, str]]) -> str:
    size, name = next((unit for unit in units if value >= unit[0]), units[-1])
    return f"{float(f'{value / size:.3g}'):g} {name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", type=Path)
    parser.add_argument("--filter", default=".")
    parser.add_argument("--keep", type=Path, help="leave callgrind's profiles in this folder")
    arguments = parser.parse_args()
    print("| Benchmark | Instructions | Time | Peak memory | Notes |\n| --- | ---: | ---: | ---: | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for program in arguments.programs:
            command = [str(program), f"--benchmark_filter={arguments.filter}"]
            counts = instructions_of(command, folder / program.name)
            timed = rows_of([*command, "--benchmark_min_time=0.1", "--benchmark_repetitions=5"])
            for name, count in counts.items():
                row = min((each for each in timed if each["name"] == name), key=lambda each: float(each["real_time"]))
                time = row["real_time"] * NANOSECONDS[row["time_unit"]] / row["items"]
                time_text = scaled(time, [(1e9, "s"), (1e6, "ms"), (1e3, "µs"), (1, "ns")])
                memory = scaled(row["bytes"], [(1e6, "MB"), (1e3, "KB"), (1, "B")]) if "bytes" in row else ""
                print(f"| {name} | {count:,.0f} | {time_text} | {memory} | {row.get('label', '')} |", flush=True)


if __name__ == "__main__":
    main()
