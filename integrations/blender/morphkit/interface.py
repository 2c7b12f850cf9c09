"""The sidebar's panel and its operators."""

# Blender declares a property by a call in an annotation, and its classes have no types.
# mypy: disable-error-code="valid-type, misc"

import json
import textwrap
from pathlib import Path

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import AddonPreferences, Context, Operator, Panel
from bpy_extras.io_utils import ImportHelper

from .character import Character
from .command import MorphkitError, Report
from .controls import build_controls
from .posing import put_take, set_pose
from .shapes import add_shapes
from .wrinkles import add_wrinkles

ICONS = {"error": "CANCEL", "warning": "ERROR", "info": "INFO"}
VIEW_DISTANCE = 4  # In eye distances.
PIXELS_A_LETTER = 8


def _last_validation(context: Context) -> Report:
    report: Report = json.loads(context.window_manager.morphkit_validation or "{}")
    return report


class Preferences(AddonPreferences):
    bl_idname = __package__
    program: StringProperty(
        name="Program",
        description="The morphkit program, if it is not on the PATH",
        subtype="FILE_PATH",
    )

    def draw(self, _: Context) -> None:
        self.layout.prop(self, "program")


class CharacterOperator(Operator):
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    def act(self, character: Character) -> list[str]:
        """Returns warnings."""
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        if context.mode not in ("OBJECT", "POSE"):
            bpy.ops.object.mode_set(mode="OBJECT")
        try:
            for warning in self.act(Character(context)):
                self.report({"WARNING"}, warning)
        except MorphkitError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class Validate(CharacterOperator):
    """Check the selected character as a face rig"""

    bl_idname = "morphkit.validate"
    bl_label = "Validate"

    def act(self, character: Character) -> list[str]:
        report = json.dumps(character.validate())
        character.context.window_manager.morphkit_validation = report
        return []


class ShowFinding(CharacterOperator):
    bl_idname = "morphkit.show_finding"
    bl_label = "Show Finding"
    index: IntProperty(options={"HIDDEN"})

    @classmethod
    def description(cls, context: Context, properties: Operator) -> str:
        finding = _last_validation(context)["findings"][properties.index]
        return str(finding["remedy"]).rstrip(".")

    def act(self, character: Character) -> list[str]:
        report = _last_validation(character.context)
        finding, marks = report["findings"][self.index], report["anatomy"]["landmarks"]
        pose = finding.get("pose", [])
        weights = dict(zip(pose, finding.get("pose_weights") or [1.0] * len(pose)))
        set_pose(character, weights, report["delivered_names"])
        if "mouth" not in marks:
            return []
        place = character.place(finding.get("place", marks["mouth"]))
        eyes = character.place(marks["left_eye"]) - character.place(marks["right_eye"])
        character.context.scene.cursor.location = place
        for area in character.context.screen.areas:
            if area.type == "VIEW_3D":
                view = area.spaces.active.region_3d
                view.view_location = place
                view.view_distance = VIEW_DISTANCE * eyes.length
                forward = character.place(marks["forward"])
                view.view_rotation = forward.to_track_quat("Z", "Y")
        return []


class AddShapes(CharacterOperator):
    """Add the 52 ARKit shapes as shape keys"""

    bl_idname = "morphkit.add_shapes"
    bl_label = "Add Shapes"
    only_missing: BoolProperty(
        name="Only Missing",
        description="Keep the shapes that the character has",
        default=True,
    )

    def act(self, character: Character) -> list[str]:
        count, warnings = add_shapes(character, self.only_missing)
        self.report({"INFO"}, f"Made {count} shapes")
        return warnings


class BuildControls(CharacterOperator):
    """Put bones on the face that drive its shape keys"""

    bl_idname = "morphkit.build_controls"
    bl_label = "Build Controls"

    def act(self, character: Character) -> list[str]:
        build_controls(character, character.validate())
        return []


class AddWrinkles(CharacterOperator):
    """Make the skin's material wrinkle as the shape keys move"""

    bl_idname = "morphkit.add_wrinkles"
    bl_label = "Add Wrinkles"
    depth: FloatProperty(
        name="Depth (mm)",
        description="Of the deepest line: 0.4 is young and 2 old. Zero suits the face's size",
        min=0,
        soft_max=3,
    )

    def act(self, character: Character) -> list[str]:
        return add_wrinkles(character, self.depth)


class PutTake(CharacterOperator, ImportHelper):
    """Animate the face from a capture, a recorded voice, or a speech service's file"""

    bl_idname = "morphkit.put_take"
    bl_label = "Put Take"
    close_lips: BoolProperty(
        name="Close Lips", description="Make the lips meet where they nearly do"
    )
    text: StringProperty(
        name="Text",
        description="What a recorded voice says. Without it the words are recognised",
        options={"SKIP_SAVE"},
    )

    def act(self, character: Character) -> list[str]:
        flags = ["--close-lips"] if self.close_lips else []
        flags += [f"--text={self.text}"] if self.text else []
        return put_take(character, Path(self.filepath), flags)


class Sidebar(Panel):
    bl_idname = "VIEW3D_PT_morphkit"
    bl_label = bl_category = "morphkit"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Context) -> None:
        layout = self.layout
        add = layout.column(align=True)
        add.operator(AddShapes.bl_idname, text="Add Missing Shapes").only_missing = True
        add.operator(AddShapes.bl_idname, text="Remake All").only_missing = False
        for operator in BuildControls, AddWrinkles, PutTake, Validate:
            layout.operator(operator.bl_idname)
        if not (report := _last_validation(context)):
            return
        layout.label(text="Accepted" if report["accepted"] else "Rejected")
        letters = max(context.region.width // PIXELS_A_LETTER - 8, 20)
        for index, finding in enumerate(report["findings"]):
            column = layout.column(align=True)
            column.operator(
                ShowFinding.bl_idname,
                text=finding["rule"],
                icon=ICONS[finding["severity"]],
            ).index = index
            for line in textwrap.wrap(finding["message"], letters):
                column.label(text=line, translate=False)


CLASSES = (
    Preferences,
    Validate,
    ShowFinding,
    AddShapes,
    BuildControls,
    AddWrinkles,
    PutTake,
    Sidebar,
)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.WindowManager.morphkit_validation = StringProperty()


def unregister() -> None:
    del bpy.types.WindowManager.morphkit_validation
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
