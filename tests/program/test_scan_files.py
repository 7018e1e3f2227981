"""Scans with a header, as ITK, 3D Slicer and NumPy save them."""

import gzip
import zlib

import h5py
import numpy as np
import pytest
import tifffile
from cases import grains
from harness import assert_close

SOLID = grains((5, 12, 14), 9, 3)
BYTES = SOLID.astype("u1")


def case_of(file, domain=None, **settings):
    case = {"geometry": [{"name": "rock", "file": file} | settings], "permeability": {"axes": "x"}}
    return case | {"domain": {"spacing": 1} if domain is None else domain}


def seen(solver, case):
    with h5py.File(solver.run(case, "--check").folder / "preview.h5") as file:
        return file["solid"][...].astype(bool)


def header(fields, separator, end="\n"):
    lines = (f"{key}{separator}{value}{end}" for key, value in fields.items() if value is not None)
    return "".join(lines).encode()


def metaimage(data="LOCAL", end="\n", **fields):
    usual = {"ObjectType": "Image", "NDims": 3, "DimSize": "14 12 5", "ElementType": "MET_UCHAR"}
    return header(usual | fields | {"ElementDataFile": data}, " = ", end)


def nrrd(**fields):
    usual = {"type": "unsigned char", "dimension": 3, "sizes": "14 12 5", "encoding": "raw"}
    named = {key.replace("_", " "): value for key, value in (usual | fields).items()}
    return (
        b"NRRD0004\n# Complete NRRD file format specification at:\n" + header(named, ": ") + b"\n"
    )


def numpy_file(solver, array):
    np.save(solver.folder / "a.npy", array)
    return (solver.folder / "a.npy").read_bytes()


RAW, WORDS = BYTES.tobytes(), (BYTES * 300.0).astype(">u2").tobytes()
FILES = {
    "detached": {"a.mhd": metaimage("my scan.raw", end="\r\n"), "my scan.raw": RAW},
    "local": {"a.mha": metaimage() + RAW},
    "zlib": {"a.MHD": metaimage("a.zraw", CompressedData=True), "a.zraw": zlib.compress(RAW)},
    "skipped": {"a.mhd": metaimage("a.raw", HeaderSize=-1), "a.raw": b"header" + RAW},
    "words": {"a.mha": metaimage(ElementType="MET_USHORT", BinaryDataByteOrderMSB=True) + WORDS},
    "crlf": {"a.mha": metaimage(end="\r\n") + RAW},
    "names": {"a.mhd": metaimage("list of Åre 20%d.raw"), "list of Åre 20%d.raw": RAW},
    "layer": {"a.seg.nrrd": nrrd(dimension=4, sizes="1 14 12 5", kinds="list domain domain") + RAW},
    "notepad": {"a.nhdr": b"\xef\xbb\xbf" + nrrd(data_file="a.raw"), "a.raw": RAW},
    "nrrd": {"a.nrrd": nrrd() + RAW},
    "gzip": {"a.nrrd": nrrd(encoding="gzip", type="uint16", endian="big") + gzip.compress(WORDS)},
    "real": {"a.nrrd": nrrd(type="float", endian="little") + BYTES.astype("<f4").tobytes()},
    "nhdr": {"a.nhdr": nrrd(data_file="./a.raw", byte_skip=3), "a.raw": b"abc" + RAW},
}


def write_all(solver, files):
    paths = [solver.write(content, f"scans/{name}") for name, content in files.items()]
    return paths[0]


@pytest.mark.parametrize("kind", FILES)
def test_a_header_gives_its_voxels(cpu, kind):
    assert (seen(cpu, case_of(write_all(cpu, FILES[kind]))) == SOLID).all()


@pytest.mark.parametrize("kind", ["?", "i1", ">i2", "<u4", "<i8", "<f4", ">f8"])
def test_a_numpy_array_is_indexed_z_y_x_in_either_order(cpu, kind):
    crop = {"from": [2, 3, 1], "cells": [9, 8, 3]}
    numpy_file(cpu, SOLID.astype(kind, order="F" if "i" in kind else "C"))
    assert (seen(cpu, case_of("a.npy", crop=crop)) == SOLID[1:4, 3:11, 2:11]).all()


def test_real_values_need_a_threshold(cpu):
    numpy_file(cpu, np.where(SOLID, 0.7, -0.2) + 0.2 * np.random.default_rng(0).random(SOLID.shape))
    assert "middle layer from -0.19" in cpu.run(case_of("a.npy"), status=2).stderr
    assert (seen(cpu, case_of("a.npy", threshold=0.35)) == SOLID).all()


def test_a_raw_file_may_have_a_header(cpu):
    raw = case_of(cpu.write(bytes(range(40)) + RAW, "a.raw"), cells=[14, 12, 5])
    assert "if the rest is a header, give offset = 40" in cpu.run(raw, status=2).stderr
    raw["geometry"][0]["offset"] = 40
    assert (seen(cpu, raw) == SOLID).all()
    raw["geometry"][0]["offset"] = 50
    assert "has 880 bytes, but 14 x 12 x 5 voxels of 8 bits with a header of 50 take 890" in (
        cpu.run(raw, status=2).stderr
    )


def test_a_stated_voxel_size_is_the_spacing_unless_the_case_has_one(cpu):
    directions = "(0,-2.5,0) (2.5,0,0) (0,0,2.5)"
    imagej = {"imagej": True, "resolution": (0.4, 0.4)}
    imagej["metadata"] = {"axes": "ZYX", "unit": "um", "spacing": 2.5}
    tifffile.imwrite(cpu.folder / "a.tif", BYTES, **imagej)
    cpu.write(metaimage(ElementSpacing="0.004 0.004 0.004") + RAW, "a.mha")
    cpu.write(nrrd(space_directions=directions, space_units='"mm" "mm" "mm"') + RAW, "a.nrrd")
    in_voxels = cpu.run(case_of("a.mha")).summary["permeability"]["x"]
    for file, spacing in {"a.tif": 2.5e-6, "a.mha": 0.004, "a.nrrd": 2.5e-3}.items():
        result = cpu.run(case_of(file, {}))
        assert ("names no unit" in result.stderr) == (file == "a.mha")
        assert_close(result.summary["spacing"], spacing, relative=1e-12)
        assert_close(result.summary["permeability"]["x"], in_voxels * spacing**2, relative=1e-6)


def test_a_unit_is_read_as_it_is_spelled_and_never_guessed(cpu):
    def with_unit(unit):
        return cpu.write(nrrd(spacings="2 2 2", units=f'"{unit}" ' * 3) + RAW, "a.nrrd")

    for unit, spacing in {"μm": 2e-6, "Micrometers": 2e-6, "millimetre": 2e-3, "Å": 2e-10}.items():
        result = cpu.run(case_of(with_unit(unit), {}), "--check")
        assert f"domain.spacing = {spacing:g}, since" in result.stdout
    assert (
        "states voxels of 2e-10 m" in cpu.run(case_of("a.nrrd", {"spacing": 5}), "--check").stderr
    )
    assert "states voxels" not in cpu.run(case_of("a.nrrd", {"spacing": 0.2}), "--check").stderr
    assert "in a known unit" in cpu.run(case_of(with_unit("furlong"), {}), status=2).stderr
    blood = {"geometry": case_of(with_unit(""))["geometry"], "fluid": {"name": "blood"}}
    assert "give 0.002 if that is" in cpu.run(blood | {"time": {"steps": 1}}, status=2).stderr


@pytest.mark.parametrize(
    ("copies", "advice"), [(2, "bits = 16 would fit"), (4, "32 bits would fit"), (3, "15 layers")]
)
def test_a_raw_file_of_another_shape_is_not_taken_for_one_with_a_header(cpu, copies, advice):
    case = case_of(cpu.write(RAW * copies, "a.raw"), cells=[14, 12, 5])
    assert advice in cpu.run(case, status=2).stderr


SIZES = "states 14 x 12 x 5 voxels of 8 bits, which take 840 bytes, but "


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.mha": metaimage() + RAW[:-7]}, SIZES + "it has 833 bytes"),
        ({"a.mhd": metaimage("a.raw"), "a.raw": WORDS}, "a.raw has 1680 bytes"),
        ({"a.nrrd": nrrd(encoding="gz") + gzip.compress(RAW[:100])}, SIZES),
        ({"a.nrrd": nrrd(encoding="gz") + gzip.compress(RAW)[:-12]}, SIZES),
        ({"a.nrrd": nrrd(encoding="gz", sizes="9000 9000 9000") + gzip.compress(RAW)}, "9000 x"),
        ({"a.mhd": metaimage("gone.raw")}, "gone.raw: No such file"),
        ({"a.mhd": metaimage("slice%03d.raw 1 5 1")}, "save it as one binary file"),
        ({"a.mha": metaimage(DimSize=None) + RAW}, "states no size"),
        ({"a.mha": metaimage(DimSize="14 12 5 2") + RAW}, "with two or three axes"),
        ({"a.mha": metaimage(ElementType="MET_STRING") + RAW}, "type of voxel 'MET_STRING'"),
        ({"a.mha": metaimage(ElementSpacing="1 1 3") + RAW}, "voxels of 1 x 1 x 3"),
        ({"a.nrrd": nrrd(encoding="bzip2") + RAW}, "save it as raw or gzip"),
        ({"a.mha": metaimage(DimSize="14 60") + RAW}, "number of axes '3'; its size has 2"),
        ({"a.mha": metaimage(ElementSpacing="5,3 5,3 5,3") + RAW}, "write decimal points"),
        ({"a.nrrd": nrrd(kinds="RGB-color domain domain") + RAW}, "save one channel"),
        ({"a.nrrd": nrrd(space_directions="(1,0,0) (.6,.8,0) (0,0,1)") + RAW}, "right angles"),
        ({"a.nrrd": nrrd(spacings="2 2 2", units='"um" "um" "mm"') + RAW}, "of 2 x 2 x 2000"),
        ({"a.nrrd": RAW}, "states no version of NRRD"),
        ({"a.npy": b""}, "a.npy"),
    ],
)
def test_a_bad_header_is_refused(cpu, files, message):
    result = cpu.run(case_of(write_all(cpu, files)), status=2)
    assert message in result.stderr
    assert not result.folder.exists()
