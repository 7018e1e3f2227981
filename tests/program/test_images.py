"""Geometry from segmented images, as they are really saved."""

import gzip

import h5py
import numpy as np
import pytest
import tifffile
from cases import block, grains, scan, sphere, stirred
from harness import assert_close, assert_same_fields
from PIL import Image

SOLID = grains((5, 35, 41), 40, 3)
BYTES = SOLID.astype(np.uint8) * 255
WORDS = SOLID.astype(np.uint16) * 256


def case_of(**settings):
    body = {"name": "rock", "type": "voxels"} | settings
    return {"domain": {"spacing": 1}, "geometry": [body], "permeability": {"axes": "x"}}


def seen(solver, case, **options):
    result = solver.run(case, "--check", **options)
    with h5py.File(result.folder / "preview.h5") as file:
        return file["solid"][...].astype(bool)


def refusal(solver, case, **options):
    result = solver.run(case, status=2, **options)
    assert not result.folder.exists()
    assert result.stderr.count("input.cfg") == 1
    return result.stderr


def save_pages(path, array, **options):
    first, *rest = (Image.fromarray(layer) for layer in array)
    first.save(path, "TIFF", save_all=True, append_images=rest, **options)


def save_plain(path, array, **options):
    tifffile.imwrite(path, array, photometric="minisblack", **options)


def save_slices(path):
    path.mkdir()
    (path / "notes.txt").write_text("not a slice")
    (path / "._slice8.tif").write_text("nor is this")
    for number, layer in enumerate(BYTES, 8):
        save_plain(path / f"slice{number}.TIF", layer)


def save_with_thumbnail(path):
    with tifffile.TiffWriter(path) as file:
        for layer in BYTES:
            file.write(layer)
        file.write(BYTES[0, ::4, ::4], subfiletype=1)


TIFFS = {
    "plain": lambda path: save_plain(path, BYTES),
    "strips": lambda path: save_plain(path, WORDS, rowsperstrip=4, compression="zlib"),
    "tiles": lambda path: save_plain(path, WORDS, tile=(16, 16)),
    "real": lambda path: save_plain(path, BYTES.astype("f4"), compression="zlib"),
    "wide": lambda path: save_plain(path, WORDS.astype("i4"), byteorder=">", tile=(16, 16)),
    "one_tile": lambda path: save_plain(path, BYTES, tile=(64, 64)),
    "big": lambda path: save_plain(path, WORDS, bigtiff=True, byteorder=">"),
    "lzw": lambda path: save_pages(path, BYTES, compression="tiff_lzw"),
    "fax": lambda path: save_pages(path, SOLID, compression="group4"),
    "imagej": lambda path: tifffile.imwrite(path, BYTES, imagej=True),
    "imagej_large": lambda path: tifffile.imwrite(path, WORDS, imagej=True, truncate=True),
    "ome": lambda path: save_ome(path, X=2, Y=2, Z=2000, ZUnit="nm"),
    "ome_unlabelled": lambda path: save_plain(path, BYTES, ome=True),
    "one_channel": lambda path: save_plain(path, BYTES[:, None]),
    "calibrated": lambda path: save_imagej(path, 2.5, 2.5),
    "calibrated_to_one": lambda path: save_imagej(path, 1, 1),
    "calibrated_slices": lambda path: save_imagej_slices(path),
    "thumbnail": save_with_thumbnail,
    "folder": save_slices,
}
CROP = {"from": [17, 3, 1], "cells": [20, 31, 3]}


@pytest.mark.parametrize("kind", TIFFS)
def test_a_tiff_stack_gives_its_voxels(cpu, kind):
    TIFFS[kind](cpu.folder / "scan.tif")
    assert (seen(cpu, case_of(file="scan.tif")) == SOLID).all()
    assert (seen(cpu, case_of(file="scan.tif", crop=CROP)) == SOLID[1:4, 3:34, 17:37]).all()


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("u1", {}), ("<u2", {"bits": 16}), (">u2", {"bits": 16, "big_endian": True})],
)
def test_a_raw_file_gives_its_labels(cpu, kind, settings):
    labels = np.where(SOLID, 7, 1 + np.arange(41) % 2)
    labels.astype(kind).tofile(cpu.folder / "scan.raw")
    raw = {"file": "scan.raw", "cells": [41, 35, 5]} | settings
    assert (seen(cpu, case_of(**raw, fluid=[1, 2])) == SOLID).all()
    assert (seen(cpu, case_of(**raw, fluid=7, invert=True)) == SOLID).all()
    rest = case_of(**raw, fluid=[2], crop={"from": [3, 2, 1]})
    assert (seen(cpu, rest) == (labels != 2)[1:, 2:, 3:]).all()


def test_ranks_read_their_own_parts(solver):
    TIFFS["tiles"](solver.folder / "scan.tif")
    case = stirred((41, 35, 5), "fp32")
    case["geometry"] = [sphere([9, 9, 2], 5.3), *case_of(file="scan.tif")["geometry"]]
    assert_same_fields(solver.run(case, "--set=domain.ranks=[2,2,2]", ranks=8), solver.run(case))


def test_the_first_body_listed_has_an_overlap(cpu):
    case = stirred((41, 35, 5), "fp32", steps=0)
    bodies = [scan(cpu.folder, SOLID), block([0, 0, 0], [20, 35, 5])]
    for order, cells in [(bodies, SOLID.sum()), (bodies[::-1], SOLID[..., 20:].sum())]:
        summary = cpu.run(case | {"geometry": order}).summary
        assert summary["bodies"]["rock"]["solid_cells"] == cells


def test_a_diagonal_of_voxels_is_tight(solver):
    x, y = np.indices((8, 8))
    case = stirred((8, 8, 1), "fp64", steps=3000) | {"boundaries": {}, "initial": {}}
    case["fluid"] = {"viscosity": 0.1, "acceleration": [1e-5, 1e-5, 0]}
    case["geometry"] = [scan(solver.folder, ((x + y) % 8 == 0)[None])]
    assert solver.run(case, "--set=solver.collision=trt").monitor["max_speed"][-1] < 1e-12


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cells": [41, 35, 6]}, "has 7175 bytes, but 41 x 35 x 6 voxels of 8 bits take 8610"),
        ({"cells": [41, 35, 4]}, "has 7175 bytes, but 41 x 35 x 4 voxels of 8 bits take 5740"),
        ({"bits": 16}, "take 14350; bits = 8 would fit"),
        ({"bits": 12}, "geometry.[0].bits: must be 8 or 16"),
        ({"file": "none.raw"}, "none.raw: No such file"),
        ({"fluid": [1]}, "geometry.[0].fluid: leaves no pore in"),
        ({"fluid": [1]}, "whose values are: 0, 255;"),
        ({"fluid": [0, 255]}, "leaves no solid in"),
        ({"fluid": [0.5]}, "must be a list of whole numbers from 0 to 65535"),
        ({"crop": {"from": [0, 30, 0], "cells": [4, 6, 4]}}, "30 to 35 along y, but the image has"),
        ({"crop": {"from": [0, 0, 5]}}, "5 to 5 along z, but the image has 0 to 4"),
    ],
)
def test_a_bad_raw_file_is_refused(cpu, settings, message):
    assert message in refusal(cpu, case_of(**scan(cpu.folder, BYTES) | settings))


def test_ranks_agree_on_the_values_of_an_image_without_pores(cpu):
    grey = np.arange(1, 201).reshape(2, 10, 10)
    message = refusal(cpu, case_of(**scan(cpu.folder, grey, fluid=[0])), ranks=3)
    assert "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and 188 more up to 200" in message


@pytest.mark.parametrize(
    ("domain", "message"),
    [
        ({"spacing": 1, "cells": [41, 35, 6]}, "has [41, 35, 5] voxels, one for each cell, but"),
        ({}, "domain.spacing: missing; give the side of a voxel"),
    ],
)
def test_the_domain_must_fit_the_image(cpu, domain, message):
    assert message in refusal(cpu, case_of(**scan(cpu.folder, BYTES)) | {"domain": domain})


@pytest.mark.parametrize("kind", ["plain", "tiles", "lzw", "imagej", "imagej_large"])
def test_a_truncated_stack_is_never_taken_for_a_shorter_one(cpu, kind):
    path = cpu.folder / "scan.tif"
    TIFFS[kind](path)
    whole = path.read_bytes()
    with tifffile.TiffFile(path) as file:
        last_page = file.pages[-1].offset
    for length in {len(whole) // 2, len(whole) * 4 // 5, max(last_page, 1000)}:
        path.write_bytes(whole[:length])
        message = refusal(cpu, case_of(file="scan.tif"))
        assert "truncated" in message
        assert f"it has {length} bytes, and at least" in message


def save_slices_with_a_gap(path):
    save_slices(path)
    (path / "slice10.TIF").unlink()


def save_channels(path):
    tifffile.imwrite(path, np.stack([BYTES] * 2, 1), imagej=True, metadata={"axes": "ZCYX"})


def saver(axes, **options):
    """Saves two channels, of a stack or of one layer."""
    channels = np.stack([BYTES] * 2, 1) if len(axes) == 4 else BYTES[:2]
    return lambda path: save_plain(path, channels, metadata={"axes": axes}, **options)


def save_two_images(path):
    with tifffile.TiffWriter(path, ome=True) as file:
        for image in BYTES, ~BYTES:
            file.write(image, metadata={"axes": "ZYX"})


def save_ome(path, **sizes):
    sizes = {f"PhysicalSize{name}": value for name, value in sizes.items()}
    save_plain(path, BYTES, ome=True, metadata={"axes": "ZYX"} | sizes)


def save_imagej(path, pixel, depth):
    """Like ImageJ, it leaves out a depth of 1."""
    metadata = {"axes": "ZYX", "unit": "um"} | ({} if depth == 1 else {"spacing": depth})
    tifffile.imwrite(path, BYTES, imagej=True, resolution=(1 / pixel,) * 2, metadata=metadata)


def save_imagej_slices(path):
    """Each states the size of its pixels, and none a depth."""
    path.mkdir()
    for z, layer in enumerate(BYTES):
        options = {"imagej": True, "resolution": (4, 4), "metadata": {"unit": "um"}}
        tifffile.imwrite(path / f"slice{z}.tif", layer, **options)


def save_damaged(path):
    save_plain(path, BYTES, compression="zlib")
    with tifffile.TiffFile(path) as file:
        start = file.pages[3].dataoffsets[0]
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(20))


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (lambda path: path.write_bytes(BYTES.tobytes()), "for a raw file, give its cells"),
        (lambda path: save_plain(path, BYTES.astype("f2")), "1 number of 16 bits a pixel"),
        (lambda path: tifffile.imwrite(path, np.stack([BYTES] * 3, -1)), "3 colours of 8 bits"),
        (lambda path: save_pages(path, [BYTES[0], BYTES[1, 1:]]), "layer 1 of 41 x 34 pixels"),
        (lambda path: path.mkdir(), "holds no TIFF image"),
        (lambda path: save_plain(path, BYTES, volumetric=True, tile=(16, 16, 16)), "in one page"),
        (lambda path: save_plain(path, BYTES, truncate=True), "in one page"),
        (lambda path: save_pages(path, BYTES, compression="jpeg"), "changes the labels"),
        (save_channels, "has several channels or frames"),
        (saver("ZCYX", ome=True), "has several channels or frames"),
        (saver("TZYX", ome=True), "has several channels or frames"),
        (saver("CYX", ome=True), "has several channels or frames"),
        (saver("CYX", imagej=True), "has several channels or frames"),
        (saver("CYX"), "has several channels or frames"),
        (saver("QQYX"), "has several channels or frames"),
        (save_two_images, "holds several images"),
        (lambda path: save_imagej(path, 1, 4), "voxels of 1 x 1 x 4"),
        (lambda path: save_imagej(path, 0.25, 1), "voxels of 0.25 x 0.25 x 1,"),
        (lambda path: save_ome(path, X=2, Y=2, Z=2, ZUnit="mm"), "voxels of 2 x 2 x 2000"),
        (lambda path: save_plain(path, BYTES, resolution=(2, 1)), "voxels of 0.5 x 1,"),
        (save_slices_with_a_gap, "slice9.TIF and slice11.TIF are not numbered evenly"),
        (save_damaged, "is damaged in layer 3"),
    ],
)
def test_a_bad_stack_is_refused(cpu, save, message):
    save(cpu.folder / "scan.tif")
    result = cpu.run(case_of(file="scan.tif"), status=2)
    assert message in result.stderr


GREY = np.where(SOLID, 118, 18) + np.random.default_rng(1).integers(0, 100, SOLID.shape)


def test_a_grey_scan_needs_a_threshold_or_its_pore_values(cpu):
    body = scan(cpu.folder, GREY)
    assert "geometry.[0].threshold: missing" in refusal(cpu, case_of(**body))
    assert (seen(cpu, case_of(**body, threshold=118)) == SOLID).all()
    assert (seen(cpu, case_of(**body, threshold=117.5, invert=True)) == ~SOLID).all()
    assert (seen(cpu, case_of(**body, fluid=[18])) == (GREY != 18)).all()
    assert "conflicts with" in refusal(cpu, case_of(**body, fluid=[0], threshold=118))
    assert "threshold: leaves no pore" in refusal(cpu, case_of(**body, threshold=18))


def test_the_values_of_all_ranks_count_towards_sixteen(cpu):
    ramp = np.broadcast_to(np.arange(34) // 2, (4, 4, 34))
    assert "threshold: missing" in refusal(cpu, case_of(**scan(cpu.folder, ramp)), ranks=2)
    assert seen(cpu, case_of(**scan(cpu.folder, ramp.clip(0, 15)))).sum() == 16 * 32


def test_a_threshold_compares_signed_values(cpu):
    save_plain(cpu.folder / "scan.tif", (GREY - 150).astype("i2"))
    assert (seen(cpu, case_of(file="scan.tif", threshold=-32)) == SOLID).all()


def test_a_threshold_displaces_the_pore_values_and_is_recorded(cpu):
    case = stirred((41, 35, 5), "fp32", steps=0) | {"geometry": [scan(cpu.folder, GREY, fluid=[0])]}
    first = cpu.run(case, "--set=geometry.[0].threshold=118")
    again = cpu.call(first.folder / "case.cfg", "--output", "again", output="again")
    assert (again.array("solid") == SOLID).all()


def test_an_image_needs_no_type_and_a_raw_one_may_be_gzipped(cpu):
    cpu.write(gzip.compress(BYTES.tobytes()), "scan.dat.gz")
    save_plain(cpu.folder / "scan.tiff", BYTES)
    save_slices(cpu.folder / "slices")
    packed = {"file": "scan.dat.gz", "cells": [41, 35, 5]}
    for body in packed, {"file": "scan.tiff"}, {"file": "slices"}:
        assert (seen(cpu, case_of() | {"geometry": [{"name": "rock"} | body]}) == SOLID).all()
    assert "has 7175 bytes" in refusal(cpu, case_of(**packed | {"cells": [41, 35, 4]}))
    assert "unpacks to more than" in refusal(cpu, case_of(**packed | {"cells": [41, 35, 1]}))


@pytest.mark.parametrize("shape", [(1, 8, 4), (8, 1, 4)])
def test_one_layer_is_measured_as_a_plane_flow(cpu, shape):
    """A slit of 6 cells in 8, whose parabola is summed at the centres of the cells."""
    slit = np.repeat(np.arange(8) % 7 == 0, 4).reshape(shape)
    result = cpu.run(case_of(**scan(cpu.folder, slit)))
    assert_close(result.summary["permeability"]["x"], (6**2 + 0.5) / 12 * 6 / 8, relative=1e-3)
