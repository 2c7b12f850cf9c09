"""Runs the morphkit program."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import bpy

Report = dict[str, Any]


class MorphkitError(Exception):
    """Its message is for the user."""


def run(*arguments: str | Path) -> Report:
    """Returns what the JSON report says of the one input. Findings are no error."""
    chosen = bpy.context.preferences.addons[__package__].preferences.program
    program = shutil.which(bpy.path.abspath(chosen) or "morphkit")
    if program is None:
        raise MorphkitError(
            "The morphkit program was not found. Set its path in the add-on's preferences"
        )
    # The project's morphkit.toml is the one nearest to the .blend file.
    folder = Path(bpy.data.filepath).parent if bpy.data.filepath else None
    finished = subprocess.run(
        [program, *map(str, arguments), "--format", "json"],
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
        check=False,
    )
    files = json.loads(finished.stdout)["files"] if finished.stdout else []
    if not files:
        raise MorphkitError(finished.stderr.strip() or "morphkit stopped early")
    report: Report = files[0]
    if "error" in report:
        raise MorphkitError(report["error"])
    return report


def warnings_of(report: Report) -> list[str]:
    notes = report.get("notes", [])
    return [note["message"] for note in notes if note["kind"] == "warning"]
