#!/usr/bin/env python3
"""Counts the instructions of each frame of a long run of the zone, and prints the worst against the mean.

usage: worst_frame.py [--frames COUNT] [--filter REGEX] ZONE_BENCHMARK
"""

import argparse
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def frames_by_name(program: Path, frames: int, pattern: str) -> dict[str, list[int]]:
    """Callgrind writes a profile for each frame, which would fill a disk, so they come through a pipe."""
    command = ["valgrind", "--quiet", "--tool=callgrind", "--instr-atstart=no", "--combine-dumps=yes"]
    command += ["--callgrind-out-file=/dev/stdout", str(program), f"--benchmark_filter=zone_long_run/.*({pattern})"]
    environment = {**os.environ, "DANDORI_ZONE_FRAMES": str(frames)}
    counts = defaultdict(list)
    name = None
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True, errors="replace") as process:
        for line in process.stdout or []:
            if line.startswith("desc: Trigger:"):
                request = re.search(r"Client Request: (\S+)", line)
                name = request and request[1]
            elif name and line.startswith("totals:"):
                counts[name].append(int(line.split()[1]))
    if process.returncode != 0 or not counts:
        sys.exit(f"{program} gave no frames")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--frames", type=int, default=10_000)
    parser.add_argument("--filter", default=".")
    arguments = parser.parse_args()
    runs = frames_by_name(arguments.program, arguments.frames, arguments.filter)
    print("| Zone | Mean | 99th percentile | Worst | Worst against the mean | The worst frames |")
    print("| --- | ---: | ---: | ---: | ---: | --- |")
    for name, counts in runs.items():
        ranked = sorted(range(len(counts)), key=counts.__getitem__, reverse=True)
        mean = sum(counts) / len(counts)
        high, worst = counts[ranked[len(counts) // 100]], counts[ranked[0]]
        numbers = ", ".join(map(str, ranked[:5]))
        print(f"| {name} | {mean:,.0f} | {high:,} | {worst:,} | {worst / mean:.2f} | {numbers} |")


if __name__ == "__main__":
    main()
