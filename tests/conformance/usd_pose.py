"""Usage: usd_pose.py MORPHKIT RIG...

OpenUSD must accept each rig as USDZ, and pose it as morphkit does.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy
from pxr import Usd, UsdGeom, UsdSkel

LIMIT_MM = 0.05
SECONDS = 0.4
TAKE = "time,jawOpen,eyeBlinkLeft,tongueOut,HeadYaw\n0,0,0,0,0\n1,1,1,1,0.5\n"


def usd_points(path: Path) -> Any:
    stage = Usd.Stage.Open(Usd.Stage.Open(str(path)).Flatten())
    time = SECONDS * stage.GetTimeCodesPerSecond()
    # Skinning is baked only at the animation's own keys.
    animation = UsdSkel.Animation.Get(stage, "/Rig/Skeleton/Animation")
    rotations = animation.GetRotationsAttr()
    rotations.Set(rotations.Get(time), time)
    UsdSkel.BakeSkinning(stage.Traverse())
    meshes = [UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)]
    return numpy.concatenate([mesh.GetPointsAttr().Get(time) for mesh in meshes])


def error_mm(morphkit: str, rig: str, folder: Path) -> float:
    (folder / "take.csv").write_text(TAKE)
    for command in (
        [morphkit, "animate", rig, "take.csv", "-o", "out.usdz"],
        [morphkit, "animate", rig, "take.csv", "-o", "out.glb"],
        [morphkit, *f"pose out.glb --clip take --time {SECONDS} -o out.obj".split()],
        ["usdchecker", "out.usdz"],
    ):
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    lines = (folder / "out.obj").read_text().splitlines()
    ours = numpy.array([line.split()[1:4] for line in lines if line[:2] == "v "], float)
    theirs = usd_points(folder / "out.usdz")
    some = ours[:: 1 + len(ours) // 1000]
    gaps = [numpy.linalg.norm(theirs - point, axis=1).min() for point in some]
    return 1000 * float(max(gaps))


def main() -> None:
    morphkit, *rigs = (str(Path(argument).resolve()) for argument in sys.argv[1:])
    for rig in rigs:
        with tempfile.TemporaryDirectory() as folder:
            off_mm = error_mm(morphkit, rig, Path(folder))
        print(f"{Path(rig).name}: {off_mm:.4f} mm")
        assert off_mm < LIMIT_MM


main()
