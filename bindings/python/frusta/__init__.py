"""Which points, spheres or boxes a camera sees. A visible one is never lost.

Points are arrays of shape (N, 3), spheres (N, 4) and boxes (N, 2, 3). Matrices act as ``M @ [x, y, z, 1]``.
"""

from importlib import metadata as _metadata

from ._frusta import (
    Containment,
    Depth,
    Frustum,
    Hit,
    OccluderMesh,
    Occluders,
    Occlusion,
    Reason,
    Scene,
    Side,
    Verdict,
    View,
    cull,
    explain,
    instruction_set,
    overlapping,
)

__version__ = _metadata.version("frusta")

__all__ = [
    "Containment",
    "Depth",
    "Frustum",
    "Hit",
    "OccluderMesh",
    "Occluders",
    "Occlusion",
    "Reason",
    "Scene",
    "Side",
    "Verdict",
    "View",
    "cull",
    "explain",
    "instruction_set",
    "overlapping",
]
