"""Run by pvbatch for tools/render, whose checked options come as JSON on standard input."""

import itertools
import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from paraview import simple
from render_flow import ROUNDING, Flow, Refusal, Source, corners, is_empty, point_values

INK, BODY = [0.1, 0.1, 0.1], [0.72, 0.72, 0.72]

# What ParaView renamed between 5.11 and 6.1.
VERSION = simple.GetParaViewVersion().major, simple.GetParaViewVersion().minor
VIRIDIS = "Viridis" if VERSION >= (6, 1) else "Viridis (matplotlib)"
LABEL_FORMAT = "{:.6g}" if VERSION >= (6, 1) else "%.6g"
SurfaceNormals = getattr(simple, "SurfaceNormals", None) or simple.GenerateSurfaceNormals


def colour_range(values: Any) -> tuple[float, float]:
    low, high = np.nanpercentile(values, [0.1, 99.9])
    margin = max(ROUNDING * abs(high) - (high - low), 0) / 2
    return float(low - margin), float(high + margin if high or low else 1)


class Scene:
    """The view and the colours are fixed at the last of the times."""

    def __init__(self, options: SimpleNamespace) -> None:
        self.options, self.flow = options, Flow(options)
        self.view = simple.CreateRenderView(
            ViewSize=options.size, UseColorPaletteForBackground=0, Background=[1, 1, 1]
        )
        self.view.OrientationAxesLabelColor = INK
        self.view.ViewTime = self.flow.time

    def show_plain(self, source: Source, opacity: float = 1) -> None:
        shown = simple.Show(source, self.view)
        shown.ColorArrayName = ["POINTS", ""]
        shown.AmbientColor = shown.DiffuseColor = BODY
        shown.Ambient, shown.Diffuse, shown.Opacity = 0.3, 0.7, opacity

    def show_bodies(self) -> None:
        """A pipe or a rock, which spans the box, would hide its flow unless it were faint."""
        low, high = self.flow.focus()
        encloses = (high - low > 0.8 * (self.flow.high - self.flow.low)).all()
        smooth = simple.Smooth(Input=self.flow.bodies, NumberofIterations=100)
        self.show_plain(SurfaceNormals(Input=smooth, FeatureAngle=60), 0.15 if encloses else 1)

    def show_coloured(self, source: Source) -> None:
        field = self.options.field
        shown = simple.Show(source, self.view)
        shown.LineWidth = 1.5
        shown.Ambient = 1 if self.options.show == "slice" else 0.25
        shown.Diffuse = 1 - shown.Ambient
        simple.ColorBy(shown, ("POINTS", field))
        low, high = self.options.range or colour_range(point_values(source, field))
        colours = simple.GetColorTransferFunction(field)
        colours.ApplyPreset(VIRIDIS, True)
        colours.AutomaticRescaleRangeMode = "Never"
        colours.RescaleTransferFunction(low, high)
        shown.SetScalarBarVisibility(self.view, True)
        bar = simple.GetScalarBar(colours, self.view)
        bar.TitleColor = bar.LabelColor = INK
        bar.TitleFontSize = bar.LabelFontSize = self.options.size[1] // 45
        bar.AutomaticLabelFormat, bar.LabelFormat, bar.AddRangeLabels = 0, LABEL_FORMAT, 0
        bar.Orientation, bar.WindowLocation = "Horizontal", "Lower Center"

    def aim(self, subjects: list[Source]) -> None:
        """Square on to a slice or a plane flow; otherwise from upstream, the side and above."""
        low, high = np.sort([corners(one) for one in subjects if not is_empty(one)], axis=0)[
            [0, -1], [0, 1]
        ]
        if self.options.show == "slice" or self.flow.is_flat:
            axis = self.flow.normal()
            up, eye = np.eye(3)[1 if axis == 2 else 2], np.eye(3)[axis] * (-1 if axis == 1 else 1)
        else:
            up = np.eye(3)["xyz".index(self.options.up)]
            along = np.eye(3)[1 if self.options.up == "x" else 0]
            eye = np.cross(along, up) - 0.45 * along + 0.45 * up
        right = np.cross(up, eye) / np.linalg.norm(np.cross(up, eye))
        top = np.cross(eye, right) / np.linalg.norm(eye)
        width, height = self.options.size
        extent = max(
            abs(top) @ (high - low) / 0.72, abs(right) @ (high - low) / 0.94 * height / width
        )
        centre = (low + high) / 2 - 0.04 * extent * top / self.options.zoom
        self.view.CameraParallelProjection = 1
        self.view.CameraParallelScale = extent / 2 / self.options.zoom
        self.view.CameraFocalPoint, self.view.CameraViewUp = list(centre), list(up)
        self.view.CameraPosition = list(centre + 3 * (self.flow.high - self.flow.low).max() * eye)

    def compose(self) -> None:
        subject = getattr(self.flow, self.options.show)()
        if is_empty(subject):
            causes = {"slice": "it has no fluid", "streamlines": "the fluid is at rest"}
            cause = causes.get(self.options.show, "Q does not reach that --level")
            raise Refusal(
                f"--show {self.options.show} draws nothing at time {self.flow.time:g}: {cause}"
            )
        self.show_coloured(subject)
        subjects = [self.flow.cells] if self.options.show == "slice" else [subject]
        if self.flow.flat_bodies:
            self.show_plain(self.flow.flat_bodies)
        elif self.flow.bodies:
            self.show_bodies()
        if self.flow.bodies and self.options.show != "slice":
            subjects.append(self.flow.bodies)
        clock = simple.AnnotateTimeFilter(Input=self.flow.cells, Format=self.flow.caption)
        simple.Show(clock, self.view, Color=INK, FontSize=self.options.size[1] // 45)
        simple.Render(self.view)  # the first one resets the camera
        self.aim(subjects)

    def save(self) -> None:
        output = Path(self.options.output)
        frames = (output.with_stem(f"{output.stem}_{number:04}") for number in itertools.count())
        for time in self.options.times:
            path = next(frames) if self.options.frames else output
            self.view.ViewTime = time
            if not simple.SaveScreenshot(str(path), self.view, ImageResolution=self.options.size):
                raise OSError(f"cannot write {path}")
            print(path, flush=True)
        for older in itertools.takewhile(Path.exists, frames if self.options.frames else []):
            older.unlink()


def main() -> None:
    try:
        with os.fdopen(0) as request:  # ParaView replaces sys.stdin
            scene = Scene(SimpleNamespace(**json.load(request)))
        scene.compose()
        scene.save()
    except (Refusal, OSError) as error:
        print(f"render: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, Refusal) else 1)


main()
