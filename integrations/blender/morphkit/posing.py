"""Sets shapes' weights, at one moment or over a take: through the controls, if they exist."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import bpy
import numpy
from bpy.types import ID, Action
from numpy.typing import NDArray

from .character import Character
from .command import run, warnings_of
from .controls import TRAVEL
from .layout import axes_in_use, both_property

Values: TypeAlias = NDArray[numpy.float64]
DeliveredNames = dict[str, list[str]]
# An owner, the path and index of one of its properties, and the values that it takes.
Channel = tuple[ID, str, int, Values]


def _channels(
    character: Character, curves: dict[str, Values], delivered: DeliveredNames
) -> Iterator[Channel]:
    rig, left = character.controls(), dict(curves)
    for control, axis, pair in axes_in_use():
        if not rig or control.name not in rig.pose.bones or not set(pair) & left.keys():
            continue
        absent = numpy.zeros_like(next(iter(curves.values())))
        forward, back = (left.pop(shape or "", absent).clip(0, 1) for shape in pair)
        bone = f'pose.bones["{control.name}"]'
        yield rig, f"{bone}.location", axis, TRAVEL * (forward - back)
        if all(pair):
            both = numpy.minimum(forward, back)
            yield rig, f'{bone}["{both_property(pair)}"]', 0, both
    for shape, values in left.items():
        for key in character.keys_named(delivered.get(shape, [shape])):
            yield key.id_data, key.path_from_id("value"), 0, values


def set_pose(
    character: Character, weights: dict[str, float], delivered: DeliveredNames
) -> None:
    """The standard shapes that `weights` does not name go to zero."""
    curves = {s: numpy.array([weights.get(s, 0.0)]) for s in {*delivered, *weights}}
    for owner, path, index, values in _channels(character, curves, delivered):
        if path.endswith(".location"):
            owner.path_resolve(path)[index] = values[0]
        elif path.endswith(".value"):
            owner.path_resolve(path.removesuffix(".value")).value = values[0]
        else:
            bone, _, name = path.removesuffix('"]').rpartition('["')
            owner.path_resolve(bone)[name] = float(values[0])
        owner.update_tag()


def _add_curve(action: Action, channel: Channel, frames: Values) -> None:
    owner, path, index, values = channel
    if bpy.app.version < (4, 4):
        curve = action.fcurves.new(path, index=index)
    else:
        curve = action.fcurve_ensure_for_datablock(owner, path, index=index)
    keys = curve.keyframe_points
    keys.add(len(frames))
    keys.foreach_set("co", numpy.column_stack((frames, values)).ravel())
    linear = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"]
    keys.foreach_set("interpolation", [linear.value] * len(frames))


def _assign_new_action(owner: ID, name: str) -> Action:
    animation = owner.animation_data_create()
    if animation.action:
        # Blender does not save an action that nothing uses.
        animation.action.use_fake_user = True
    animation.action = bpy.data.actions.new(name)
    return animation.action


def put_take(character: Character, take: Path, flags: list[str]) -> list[str]:
    """Makes it a new action, from the scene's first frame. Returns morphkit's warnings."""
    with character.exported() as path:
        table = path.with_name("curves.csv")
        report = run("animate", path, take, "-o", table, *flags)
        delivered = run("validate", path)["delivered_names"]
        with table.open(encoding="utf-8", newline="") as file:
            names, *rows = csv.reader(file)
    seconds, *columns = numpy.array(rows, dtype=float).T
    scene = character.context.scene
    frames = scene.frame_start + seconds * scene.render.fps / scene.render.fps_base
    actions: dict[ID, Action] = {}
    for channel in _channels(character, dict(zip(names[1:], columns)), delivered):
        if channel[0] not in actions:
            actions[channel[0]] = _assign_new_action(channel[0], take.stem)
        _add_curve(actions[channel[0]], channel, frames)
    scene.frame_end = max(scene.frame_end, int(numpy.ceil(frames[-1])))
    if not actions:
        return [f"No curve of {take.name} names a shape of the character"]
    return warnings_of(report)
