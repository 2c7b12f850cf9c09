"""Which control drives which shapes, and where it stands on the face."""

from collections.abc import Iterator
from typing import NamedTuple

# The shapes that a move along an axis drives, forward and back.
Pair = tuple[str | None, str | None]
FIXED: Pair = (None, None)


class Control(NamedTuple):
    """X is toward the character's left, Y up and Z forward."""

    name: str
    region: str
    landmark: str
    offset: tuple[float, float]  # From the landmark, in eye distances.
    x: Pair = FIXED
    y: Pair = FIXED
    z: Pair = FIXED

    @property
    def axes(self) -> tuple[Pair, Pair, Pair]:
        return self.x, self.y, self.z


# fmt: off
_MIDDLE = [
    Control("Brow inner", "Brows", "nose_bridge", (0, 0.4), y=("browInnerUp", None)),
    Control("Upper lip", "Mouth", "mouth", (0, 0.16), y=("mouthShrugUpper", None), z=(None, "mouthRollUpper")),
    Control("Lower lip", "Mouth", "mouth", (0, -0.16), y=("mouthShrugLower", None), z=(None, "mouthRollLower")),
    Control("Mouth", "Mouth", "mouth", (0, 0), ("mouthLeft", "mouthRight"), (None, "mouthFunnel"), ("mouthPucker", None)),
    Control("Lips together", "Jaw", "mouth", (0, -0.34), y=("mouthClose", None)),
    Control("Jaw", "Jaw", "chin", (0, -0.1), ("jawLeft", "jawRight"), (None, "jawOpen"), ("jawForward", None)),
    Control("Tongue", "Jaw", "chin", (0.35, 0), y=(None, "tongueOut")),
    Control("Puff", "Cheeks", "mouth", (-0.8, 0), x=(None, "cheekPuff")),
]

# The left side. "#" stands for the side's name.
_LEFT = [
    Control("Brow", "Brows", "#_eye", (0.1, 0.38), y=("browOuterUp#", "browDown#")),
    Control("Upper lid", "Eyes", "#_eye", (0, 0.15), y=("eyeWide#", "eyeBlink#")),
    Control("Lower lid", "Eyes", "#_eye", (0, -0.17), y=("eyeSquint#", None)),
    Control("Gaze", "Eyes", "#_eye", (0.4, 0), ("eyeLookOut#", "eyeLookIn#"), ("eyeLookUp#", "eyeLookDown#")),
    Control("Cheek", "Cheeks", "#_eye", (0.15, -0.48), y=("cheekSquint#", None)),
    Control("Sneer", "Cheeks", "mouth", (0.28, 0.5), y=("noseSneer#", None)),
    Control("Lip raise", "Mouth", "mouth", (0.22, 0.13), y=("mouthUpperUp#", None)),
    Control("Lip lower", "Mouth", "mouth", (0.22, -0.14), y=(None, "mouthLowerDown#")),
    Control("Corner", "Mouth", "mouth", (0.42, 0), ("mouthStretch#", "mouthPress#"), ("mouthSmile#", "mouthFrown#"), (None, "mouthDimple#")),
]
# fmt: on


def _sided(left: Control, side: str) -> Control:
    def named(pair: Pair) -> Pair:
        first, second = (shape and shape.replace("#", side) for shape in pair)
        return first, second

    sign = 1 if side == "Left" else -1
    return Control(
        f"{left.name}.{side[0]}",
        left.region,
        left.landmark.replace("#", side.lower()),
        (sign * left.offset[0], left.offset[1]),
        named(left.x if sign > 0 else (left.x[1], left.x[0])),
        named(left.y),
        named(left.z),
    )


CONTROLS = _MIDDLE + [
    _sided(each, side) for each in _LEFT for side in ("Left", "Right")
]


def axes_in_use() -> Iterator[tuple[Control, int, Pair]]:
    for control in CONTROLS:
        for axis, pair in enumerate(control.axes):
            if any(pair):
                yield control, axis, pair


def both_property(pair: Pair) -> str:
    """A capture can have both shapes of a pair at once, which no place on an axis says."""
    return f"{pair[0]} and {pair[1]}"
