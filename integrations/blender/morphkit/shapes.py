"""Adds the shapes that `morphkit retarget` makes, as shape keys."""

from pathlib import Path
from typing import TypeAlias

import numpy
from bpy.types import Object
from numpy.typing import NDArray

from .character import Character
from .command import MorphkitError, run, warnings_of

Points: TypeAlias = NDArray[numpy.float64]

# As a share of the character's size. Files hold single precision.
SAME_PLACE = 1e-4


def _read_points(path: Path) -> Points:
    header, _, body = path.read_bytes().partition(b"end_header\n")
    count = int(header.partition(b"element vertex ")[2].split()[0])
    return numpy.frombuffer(body, "<f4", 3 * count).reshape(-1, 3).astype(float)


def _rest_points(mesh: Object) -> Points:
    points = numpy.empty(3 * len(mesh.data.vertices))
    mesh.data.vertices.foreach_get("co", points)
    return points.reshape(-1, 3)


def _spans_of(meshes: list[Object], listed: Points) -> dict[Object, slice]:
    """Where each mesh's points stand among those that morphkit lists, found by place."""
    tolerance = SAME_PLACE * numpy.ptp(listed, axis=0).max()
    waiting = {}
    for mesh in meshes:
        world = numpy.array(mesh.matrix_world)
        waiting[mesh] = _rest_points(mesh) @ world[:3, :3].T + world[:3, 3]
    spans, first = {}, 0
    while waiting:
        for mesh, points in waiting.items():
            run_of = listed[first : first + len(points)]
            if len(run_of) == len(points) and abs(run_of - points).max() < tolerance:
                spans[mesh] = slice(first, first + len(points))
                break
        else:
            names = ", ".join(mesh.name for mesh in waiting)
            raise MorphkitError(f"The points of {names} did not come back in place")
        first += len(waiting.pop(mesh))
    return spans


def _put_key(mesh: Object, name: str, deltas: Points) -> None:
    keys = mesh.data.shape_keys
    key = keys.key_blocks.get(name) if keys else None
    if key is None and not deltas.any():
        return
    if keys is None:
        mesh.shape_key_add(name="Basis", from_mix=False)
    key = key or mesh.shape_key_add(name=name, from_mix=False)
    key.relative_key = mesh.data.shape_keys.reference_key
    key.vertex_group = ""
    key.value = 0
    basis = numpy.empty(deltas.size)
    key.relative_key.data.foreach_get("co", basis)
    local = deltas @ numpy.array(mesh.matrix_world.to_3x3().inverted()).T
    key.data.foreach_set("co", basis + local.ravel())


def add_shapes(character: Character, only_missing: bool) -> tuple[int, list[str]]:
    """Returns how many shapes were made, and morphkit's warnings."""
    if len({mesh.data for mesh in character.meshes}) < len(character.meshes):
        raise MorphkitError("Two objects share a mesh. Make each a single user first")
    to_scene = numpy.array(character.scene_from_morphkit).T
    with character.exported() as path, character.at_rest():
        rigged, folder = path.with_name("rigged.fbx"), path.with_name("shapes")
        flags = ["--missing"] if only_missing else []
        report = run("retarget", "--to", path, "-o", rigged, *flags)
        if not report.get("written"):
            raise MorphkitError(report["reason"])
        names = report["added"] + report["replaced"]
        if not names:
            return 0, warnings_of(report)
        run("pose", rigged, "-o", folder, "--mesh-format", "ply")
        neutral = _read_points(folder / "neutral.ply")
        spans = _spans_of(character.meshes, neutral @ to_scene)
        delivered = report["validation"]["delivered_names"]
        for name in (own for each in names for own in delivered.get(each, [each])):
            deltas = (_read_points(folder / f"{name}.ply") - neutral) @ to_scene
            existing = character.keys_named([name])
            for mesh, span in spans.items():
                _put_key(mesh, existing[0].name if existing else name, deltas[span])
    faults = [f"Validate finds {each}" for each in report["new_findings"]]
    return len(names), warnings_of(report) + faults
