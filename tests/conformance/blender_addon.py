"""Run by Blender, with a stage and its arguments after "--"."""

import json
import os
import shutil
import sys

import bpy
import numpy
from mathutils import Vector


def posed(mesh):
    bpy.context.view_layer.update()
    evaluated = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return numpy.array([mesh.matrix_world @ v.co for v in evaluated.data.vertices])


def travel_mm(mesh, change):
    before = posed(mesh)
    change()
    return 1000 * numpy.linalg.norm(posed(mesh) - before, axis=1).max()


def move(control, *place):
    bpy.data.objects["Face controls"].pose.bones[control].location = place
    bpy.context.view_layer.update()


def weight(shape, mesh="Head"):
    return bpy.data.objects[mesh].data.shape_keys.key_blocks[shape].value


def start(addon, rig):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if bpy.app.version < (4, 2):
        module = "morphkit"
        bpy.ops.preferences.addon_install(filepath=addon)
    else:
        module = "bl_ext.user_default.morphkit"
        shutil.unpack_archive(
            addon, bpy.utils.user_resource("EXTENSIONS", path="user_default")
        )
    bpy.ops.preferences.addon_enable(module=module)
    preferences = bpy.context.preferences.addons[module].preferences
    preferences.program = os.environ["MORPHKIT"]
    bpy.ops.import_scene.fbx(filepath=rig)
    return [each for each in bpy.data.objects if each.type == "MESH"]


def rig_bare_head(addon, rig, take, saved):
    meshes = start(addon, rig)
    head = bpy.data.objects["Head"]
    for mesh in meshes:
        mesh.shape_key_clear()
    rest = posed(head)
    bpy.ops.morphkit.add_shapes()
    assert len(head.data.shape_keys.key_blocks) > 50
    assert numpy.array_equal(rest, posed(head))

    bpy.ops.morphkit.build_controls()
    bpy.ops.morphkit.build_controls()
    controls = bpy.data.objects["Face controls"]
    assert len([each for each in bpy.data.objects if "controls" in each.name]) == 1
    for bone in controls.pose.bones:
        gap = numpy.linalg.norm(rest - controls.matrix_world @ bone.head, axis=1).min()
        assert gap < 0.02 or bone.name == "Look at", bone.name
    drivers = head.data.shape_keys.animation_data.drivers
    assert len(drivers) == len(head.data.shape_keys.key_blocks) - 1
    teeth = bpy.data.objects["LowerTeeth"]
    assert 15 < travel_mm(teeth, lambda: move("Jaw", 0, -0.2, 0)) < 50
    move("Look at", 1, 0, 0)
    assert abs(weight("eyeLookOutLeft") - 11.31 / 35) < 1e-3
    assert weight("eyeLookInRight") == weight("eyeLookOutLeft")
    assert weight("eyeLookInLeft") == 0

    bpy.ops.morphkit.put_take(filepath=take)
    bpy.ops.wm.save_as_mainfile(filepath=saved)


def reopen(saved):
    bpy.ops.wm.open_mainfile(filepath=saved, use_scripts=False)
    assert not any("morphkit" in each.module for each in bpy.context.preferences.addons)
    head, scene = bpy.data.objects["Head"], bpy.context.scene
    scene.frame_set(scene.frame_start + scene.render.fps // 2)
    for shape, wanted in (
        ("jawOpen", 0.4),
        ("mouthSmileLeft", 0.3),
        ("mouthFrownLeft", 0.1),
    ):
        assert abs(weight(shape) - wanted) < 1e-4, shape
    assert 5 < travel_mm(head, lambda: move("Upper lid.L", 0, -0.2, 0)) < 20
    assert weight("eyeBlinkLeft") > 0.999


def show_findings(addon, rig):
    start(addon, rig)

    def findings():
        bpy.ops.morphkit.validate()
        return json.loads(bpy.context.window_manager.morphkit_validation)["findings"]

    rules = [finding["rule"] for finding in findings()]
    bpy.ops.morphkit.show_finding(index=rules.index("eye/blink-gap"))
    assert weight("eyeBlinkLeft") == 1
    area = next(each for each in bpy.context.screen.areas if each.type == "VIEW_3D")
    left_eye = Vector((0.031, -0.08, 0.17))
    assert (area.spaces.active.region_3d.view_location - left_eye).length < 0.005
    bpy.ops.morphkit.show_finding(index=rules.index("teeth/follow-jaw"))
    assert (weight("eyeBlinkLeft"), weight("jawOpen")) == (0, 1)

    bpy.ops.morphkit.add_shapes(only_missing=True)
    assert sorted(finding["rule"] for finding in findings()) == sorted(
        rule for rule in rules if rule not in ("names/missing", "shape/dead")
    )


def forehead_picture(path):
    """From the front, under a low sun. Rows run upward."""
    scene = bpy.context.scene
    scene.render.filepath = path
    bpy.ops.render.render(write_still=True)
    pixels = numpy.array(bpy.data.images.load(path).pixels)
    return pixels.reshape(scene.render.resolution_y, -1, 4)[:, :, 0]


def set_stage(head):
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 4, False
    scene.render.resolution_x = scene.render.resolution_y = 96
    points = posed(head)
    key = head.data.shape_keys.key_blocks["browInnerUp"]
    key.value = 1
    brow = points[numpy.linalg.norm(posed(head) - points, axis=1).argmax()]
    key.value = 0
    bpy.ops.object.camera_add(
        location=(0, -1, brow[2] + 0.025), rotation=(numpy.pi / 2, 0, 0)
    )
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 0.03
    bpy.ops.object.light_add(type="SUN", rotation=(0.6, 0, 0))
    bpy.context.object.data.energy, bpy.context.object.data.angle = 3, 0
    return key


def add_wrinkles(addon, rig, saved):
    start(addon, rig)
    head = bpy.data.objects["Head"]
    key = set_stage(head)
    smooth = [forehead_picture(f"{saved}.rest.png")]
    key.value = 1
    smooth.append(forehead_picture(f"{saved}.raised.png"))

    head.select_set(True)
    bpy.ops.morphkit.add_wrinkles()
    trees = [each.node_tree for each in head.data.materials]
    counts = [len(tree.nodes) for tree in trees], len(bpy.data.images)
    bpy.ops.morphkit.add_wrinkles()
    assert counts == ([len(tree.nodes) for tree in trees], len(bpy.data.images))
    bpy.ops.wm.save_as_mainfile(filepath=saved)

    bpy.ops.wm.open_mainfile(filepath=saved, use_scripts=False)
    lines = forehead_picture(f"{saved}.lines.png") - smooth[1]
    # They run across the forehead, so brightness changes up it and hardly along it.
    upward, sideways = (numpy.diff(lines, axis=axis).std() for axis in (0, 1))
    assert lines.std() > 0.01 and upward > 1.5 * sideways, (upward, sideways)
    bpy.data.objects["Head"].data.shape_keys.key_blocks["browInnerUp"].value = 0
    assert abs(forehead_picture(f"{saved}.none.png") - smooth[0]).mean() < 0.001


def describe_import(rig):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=rig)
    head, scene = bpy.data.objects["Head"], bpy.context.scene
    last = int(head.data.shape_keys.animation_data.action.frame_range[1])
    scene.frame_set(last)
    facts = {
        "points": [[x, z, -y] for x, y, z in posed(head).tolist()],
        "shapes": len(head.data.shape_keys.key_blocks) - 1,
        "isSkinned": head.find_armature() is not None,
        "roughness": {
            each.name: each.node_tree.nodes["Principled BSDF"]
            .inputs["Roughness"]
            .default_value
            for each in head.data.materials
        },
    }
    print("FACTS", json.dumps(facts))


stage, *arguments = sys.argv[sys.argv.index("--") + 1 :]
globals()[stage](*arguments)
