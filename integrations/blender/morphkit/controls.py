"""Builds the control rig. Its drivers are simple expressions, which need no Python."""

import math
from collections import Counter

import bpy
from bpy.types import Driver, Object, PoseBone, ShapeKey
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from .character import CONTROLS_MARK, Character
from .command import MorphkitError, Report
from .layout import CONTROLS, Control, axes_in_use, both_property

# The rig is scaled so that these are in eye distances.
TRAVEL = 0.2
CLEARANCE = 0.08
BONE_LENGTH = 0.07
TARGET_DISTANCE = 5

TARGET = "Look at"
FULL_GAZE = math.radians(35)  # As in `morphkit animate`.
THEMES = {"Brows": 9, "Eyes": 4, "Cheeks": 3, "Mouth": 1, "Jaw": 6}


def _face_frame(character: Character, marks: dict[str, list[float]]) -> Matrix:
    """From eye distances, about the point between the eyes, to the scene."""
    left, right = (character.place(marks[eye]) for eye in ("left_eye", "right_eye"))
    up, forward = (character.place(marks[k]).normalized() for k in ("up", "forward"))
    axes = Matrix((up.cross(forward), up, forward)).transposed()
    size = (left - right).length
    return Matrix.Translation((left + right) / 2) @ (axes * size).to_4x4()


def _surface(character: Character, face_from_scene: Matrix) -> BVHTree:
    points: list[Vector] = []
    polygons = []
    for mesh in character.meshes:
        polygons += [[len(points) + v for v in p.vertices] for p in mesh.data.polygons]
        to_face = face_from_scene @ mesh.matrix_world
        points += [to_face @ vertex.co for vertex in mesh.data.vertices]
    return BVHTree.FromPolygons(points, polygons)


def _place_of(control: Control, landmark: Vector, surface: BVHTree) -> Vector:
    """Just in front of the skin, or level with the landmark beside the face."""
    place = landmark + Vector((*control.offset, 0))
    hit = surface.ray_cast(place + Vector((0, 0, 1)), Vector((0, 0, -1)), 1.7)[0]
    return (hit or place) + Vector((0, -BONE_LENGTH / 2, CLEARANCE))


def _put_in_region(rig: Object, bone: PoseBone, region: str) -> None:
    theme = f"THEME{THEMES[region]:02}"
    if bpy.app.version < (4, 0):
        groups = rig.pose.bone_groups
        bone.bone_group = groups.get(region) or groups.new(name=region)
        bone.bone_group.color_set = theme
    else:
        groups = rig.data.collections
        (groups.get(region) or groups.new(region)).assign(bone)
        bone.color.palette = theme
    bone.lock_rotation = bone.lock_scale = (True, True, True)
    bone.lock_rotation_w = True


def _limit_travel(bone: PoseBone, control: Control) -> None:
    limit = bone.constraints.new("LIMIT_LOCATION")
    limit.owner_space = "LOCAL"
    limit.use_transform_limit = True
    for axis, (letter, pair) in enumerate(zip("xyz", control.axes)):
        bone.lock_location[axis] = not any(pair)
        for end, shape, reach in ("max", pair[0], TRAVEL), ("min", pair[1], -TRAVEL):
            setattr(limit, f"use_{end}_{letter}", True)
            setattr(limit, f"{end}_{letter}", reach if shape else 0)
        if all(pair):
            bone[both_property(pair)] = 0.0
            bone.id_properties_ui(both_property(pair)).update(min=0, max=1)


def _add_variable(driver: Driver, name: str, rig: Object, path: str) -> None:
    variable = driver.variables.new()
    variable.name = name
    variable.targets[0].id = rig
    variable.targets[0].data_path = path


def _drive(key: ShapeKey, rig: Object, control: Control, axis: int, end: int) -> None:
    key.driver_remove("value")
    driver = key.driver_add("value").driver
    bone = f'pose.bones["{control.name}"]'
    _add_variable(driver, "move", rig, f"{bone}.location[{axis}]")
    amount = f"move / {TRAVEL}"
    if control.name.startswith("Gaze"):
        for name, index in ("aside", axis), ("ahead", 2):
            _add_variable(
                driver, name, rig, f'pose.bones["{TARGET}"].location[{index}]'
            )
        amount += f" + atan2(aside, ahead + {TARGET_DISTANCE}) / {FULL_GAZE:.5f}"
    expression = f"max(0, {'-' if end else ''}({amount}))"
    if all(pair := control.axes[axis]):
        _add_variable(driver, "both", rig, f'{bone}["{both_property(pair)}"]')
        expression += " + both"
    driver.expression = expression


def _follow_head(character: Character, rig: Object) -> None:
    """The head is the mesh with most shapes, and its bone carries most of the brow."""
    head = max(
        (mesh for mesh in character.meshes if mesh.data.shape_keys),
        key=lambda mesh: len(mesh.data.shape_keys.key_blocks),
    )
    world = rig.matrix_world.copy()
    brow = head.matrix_world.inverted() @ world @ Vector((0, 0.7, 0))
    skeleton = head.find_armature()
    weights: Counter[str] = Counter()
    for vertex in sorted(head.data.vertices, key=lambda v: (v.co - brow).length)[:50]:
        for group in vertex.groups:
            name = head.vertex_groups[group.group].name
            if skeleton and name in skeleton.data.bones:
                weights[name] += group.weight
    rig.parent = skeleton if weights else head
    if weights:
        rig.parent_type = "BONE"
        rig.parent_bone = weights.most_common(1)[0][0]
    character.context.view_layer.update()
    rig.matrix_world = world


def _new_rig(character: Character, places: dict[str, Vector]) -> Object:
    name, context = "Face controls", character.context
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    rig[CONTROLS_MARK] = {str(i): mesh for i, mesh in enumerate(character.meshes)}
    rig.show_in_front = rig.data.show_names = True
    context.collection.objects.link(rig)
    for each in context.selected_objects:
        each.select_set(False)
    rig.select_set(True)
    context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for label, place in places.items():
        bone = rig.data.edit_bones.new(label)
        bone.head, bone.tail = place, place + Vector((0, BONE_LENGTH, 0))
        bone.use_deform = False
    bpy.ops.object.mode_set(mode="POSE")
    return rig


def build_controls(character: Character, validation: Report) -> Object:
    """Makes a control for each shape that the character has, in place of older ones."""
    marks = validation["anatomy"]["landmarks"]
    if not {"left_eye", "right_eye", "mouth", "chin"} <= marks.keys():
        raise MorphkitError("No face was found. Add the shapes first")
    keys = {
        shape: character.keys_named(names)
        for shape, names in validation["delivered_names"].items()
    }
    in_use = [each for each in axes_in_use() if any(map(keys.get, each[2]))]
    controls = [each for each in CONTROLS if any(each is use[0] for use in in_use)]
    if not controls:
        raise MorphkitError("The character has no ARKit shape. Add the shapes first")
    frame = _face_frame(character, marks)
    landmarks = {k: frame.inverted() @ character.place(v) for k, v in marks.items()}
    landmarks["nose_bridge"] = Vector()
    with character.at_rest():
        surface = _surface(character, frame.inverted())
        places = {
            c.name: _place_of(c, landmarks[c.landmark], surface) for c in controls
        }
        if any(name.startswith("Gaze") for name in places):
            places[TARGET] = Vector((0, 0, TARGET_DISTANCE))
        old = character.controls()
        action = old.animation_data.action if old and old.animation_data else None
        if old:
            bpy.data.objects.remove(old)
        rig = _new_rig(character, places)
        rig.animation_data_create().action = action
        rig.matrix_world = frame
        _follow_head(character, rig)
    for control in controls:
        _put_in_region(rig, rig.pose.bones[control.name], control.region)
        _limit_travel(rig.pose.bones[control.name], control)
    if TARGET in places:
        _put_in_region(rig, rig.pose.bones[TARGET], "Eyes")
    for control, axis, pair in in_use:
        for end, shape in enumerate(pair):
            for key in keys.get(shape, []):
                _drive(key, rig, control, axis, end)
    return rig
