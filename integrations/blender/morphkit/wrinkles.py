"""Wires the maps of `morphkit pose --wrinkles` into the skin's material."""

import json
from pathlib import Path
from typing import Any, TypeAlias

import bpy
from bpy.types import Image, Material, Node, NodeSocket, NodeTree, Object, ShapeKey

from .character import Character
from .command import MorphkitError, run, warnings_of

MARK = "morphkit_wrinkles"
OWN_NORMAL = "Own normal"
FORMAT_VERSION = 1
# A driver's expression holds 255 characters.
TERMS_A_DRIVER = 20
ROW_HEIGHT, COLUMN_WIDTH = 200, 220

Input: TypeAlias = NodeSocket | float | tuple[float, float, float]


class _Graph:
    """Adds marked nodes in a frame, to the left of the material's own."""

    def __init__(self, tree: NodeTree, folder: Path) -> None:
        self.tree, self.folder = tree, folder
        self.left = min(node.location.x for node in tree.nodes) - 12 * COLUMN_WIDTH
        self.row = self.column = 0
        self.frame = tree.nodes.new("NodeFrame")
        self.frame.label = "morphkit wrinkles"
        self.frame[MARK] = True

    def next_row(self) -> None:
        self.row, self.column = self.row + 1, 0

    def node(self, kind: str, *inputs: Input, **properties: object) -> Node:
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        node[MARK], node.parent = True, self.frame
        node.location = self.left + self.column * COLUMN_WIDTH, -self.row * ROW_HEIGHT
        self.column += 1
        for name, setting in properties.items():
            setattr(node, name, setting)
        for socket, value in zip(node.inputs, inputs):
            if isinstance(value, NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        return node

    def math(self, operation: str, *inputs: Input) -> NodeSocket:
        return self.node("Math", *inputs, operation=operation).outputs[0]

    def vector(self, operation: str, *inputs: Input) -> NodeSocket:
        return self.node("VectorMath", *inputs, operation=operation).outputs[0]

    def texture(self, file_name: str, uv: NodeSocket) -> NodeSocket:
        image: Image = bpy.data.images.load(str(self.folder / file_name))
        image.colorspace_settings.name = "Non-Color"
        image.pack()
        image.filepath_raw = f"//{file_name}"
        return self.node("TexImage", uv, image=image, extension="CLIP").outputs["Color"]

    def driven_sum(self, terms: list[tuple[ShapeKey, float]], label: str) -> Input:
        """Its drivers are simple expressions, which need no Python."""
        total: Input = 0.0
        for first in range(0, len(terms), TERMS_A_DRIVER):
            node = self.node(
                "Math", total, operation="ADD", use_clamp=True, label=label
            )
            driver = node.inputs[1].driver_add("default_value").driver
            chunk = terms[first : first + TERMS_A_DRIVER]
            for index, (key, _) in enumerate(chunk):
                variable = driver.variables.new()
                variable.name = f"s{index}"
                target = variable.targets[0]
                target.id_type, target.id = "KEY", key.id_data
                target.data_path = key.path_from_id("value")
            driver.expression = "+".join(
                f"{weight:g}*s{index}" for index, (_, weight) in enumerate(chunk)
            )
            total = node.outputs[0]
        return total


def _unwire(tree: NodeTree) -> None:
    """Takes out an earlier run's nodes, and gives each shader its own normal back."""
    for join in [node for node in tree.nodes if node.get(MARK) == OWN_NORMAL]:
        own = [link.from_socket for link in join.inputs[0].links]
        last = join.outputs[0].links[0].to_node if join.outputs[0].links else join
        for socket in [link.to_socket for link in last.outputs[0].links]:
            if own and MARK not in own[0].node:
                tree.links.new(own[0], socket)
    for node in [node for node in tree.nodes if MARK in node]:
        image = getattr(node, "image", None)
        if node.type == "MATH":
            node.inputs[1].driver_remove("default_value")
        tree.nodes.remove(node)
        if image and image.users == 0:
            bpy.data.images.remove(image)


def _skin_of(character: Character, name: str | None) -> tuple[Object, Material]:
    material = bpy.data.materials.get(name or "")
    wearers = [mesh for mesh in character.meshes if name in mesh.material_slots]
    if material is None or not wearers:
        raise MorphkitError("Give the skin a material first")
    return max(
        wearers,
        key=lambda mesh: len(getattr(mesh.data.shape_keys, "key_blocks", [])),
    ), material


def _key_of(character: Character, skin: Object, name: str) -> ShapeKey:
    keys = character.keys_named([name])
    if not keys:
        raise MorphkitError(f'No shape key is called "{name}"')
    return max(keys, key=lambda key: key.id_data == skin.data.shape_keys)


def _wrinkle_tilt(
    graph: _Graph, character: Character, skin: Object, plan: dict[str, Any]
) -> tuple[NodeSocket, NodeSocket]:
    """The surface's normal, and how far the wrinkles tilt it."""
    uv_map = skin.data.uv_layers[plan["uv_set"]].name
    # V runs up in Blender, and down in the file.
    corner = plan["uv_tile"][0], -plan["uv_tile"][1], 0
    uv = graph.vector("SUBTRACT", graph.node("UVMap", uv_map=uv_map).outputs[0], corner)
    surface = graph.node("NewGeometry").outputs["Normal"]
    masks: dict[str, Node] = {}
    amounts: list[Input] = [0.0] * len(plan["maps"])
    for region in plan["regions"]:
        graph.next_row()
        terms = [
            (_key_of(character, skin, name), weight)
            for name, weight in region["drivers"].items()
        ]
        weight = graph.driven_sum(terms, region["name"])
        if (name := region["mask"]) not in masks:
            masks[name] = graph.node("SeparateColor", graph.texture(name, uv))
        mask, index = masks[name].outputs[region["channel"]], region["map"]
        amounts[index] = graph.math("MULTIPLY_ADD", mask, weight, amounts[index])
    tilt: Input = (0, 0, 0)
    for name, amount in zip(plan["maps"], amounts):
        graph.next_row()
        normal = graph.node("NormalMap", amount, graph.texture(name, uv), uv_map=uv_map)
        change = graph.vector("SUBTRACT", normal.outputs[0], surface)
        tilt = graph.vector("ADD", tilt, change)
    return surface, tilt


def add_wrinkles(character: Character, depth_mm: float) -> list[str]:
    """A depth of zero suits the face's size. Returns morphkit's warnings."""
    with character.exported() as path:
        folder = path.with_name("wrinkles")
        flags = [f"--wrinkle-depth={depth_mm:f}"] if depth_mm else []
        report = run("pose", path, "--wrinkles", "-o", folder, *flags)
        plan = json.loads((folder / "wrinkles.json").read_text(encoding="utf-8"))
        if plan["version"] != FORMAT_VERSION:
            raise MorphkitError("The program is newer than this add-on. Update it")
        skin, material = _skin_of(character, plan["material"])
        if not material.node_tree:
            material.use_nodes = True
        tree = material.node_tree
        shaders = [
            node.inputs["Normal"]
            for node in tree.nodes
            if "Normal" in node.inputs
            and any(output.type == "SHADER" for output in node.outputs)
        ]
        if not shaders:
            raise MorphkitError(f'No shader of "{material.name}" takes a normal')
        _unwire(tree)
        graph = _Graph(tree, folder)
        surface, tilt = _wrinkle_tilt(graph, character, skin, plan)
        for socket in shaders:
            graph.next_row()
            own = socket.links[0].from_socket if socket.is_linked else surface
            joined = graph.vector("ADD", own, tilt)
            joined.node[MARK] = OWN_NORMAL
            tree.links.new(graph.vector("NORMALIZE", joined), socket)
    return warnings_of(report)
