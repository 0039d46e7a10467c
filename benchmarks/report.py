"""Markdown tables, and the line that says where they were measured."""

import os
import platform
from importlib.metadata import version


def machine(*packages):
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{system}; Python {platform.python_version()}, {versions}")


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ratio(value, least=0, most=float("inf")):
    return f"{number(value)}x" + ("" if least <= value <= most else " **missed**")
