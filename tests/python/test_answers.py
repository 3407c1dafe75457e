"""The module gives the command line's answers, and its errors."""

import csv
import doctest
import gzip
import io
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest
import warpfit
from conftest import cli, cli_json

CALLS = {
    "show H200": lambda: warpfit.device("H200"),
    "occupancy --device H200 --registers 72 --static-shared 20K": lambda: warpfit.occupancy(
        "H200", registers=72, static_shared_bytes="20K"
    ),
    "occupancy --device 9.0 --threads 32x8 --cluster 4 --grid 1000 --multiprocessors 132 --target-blocks 4 --explain": (
        lambda: warpfit.occupancy(
            "9.0", threads=(32, 8), cluster=4, grid=1000, multiprocessors=132, target_blocks=4, explain=True
        )
    ),
    "occupancy triton/tile_product.cubin --device H100 --threads 256": lambda: warpfit.occupancy(
        "H100", kernel=warpfit.kernels("triton/tile_product.cubin")[0], threads=256
    ),
    "kernels zoo-zstd.fatbin --device H200 --threads 128": lambda: warpfit.kernels(
        Path("zoo-zstd.fatbin"), device="H200", threads=128
    ),
    "kernels triton zoo.whl": lambda: warpfit.kernels("triton", "zoo.whl"),
    "kernels profiles/decode.json.gz": lambda: warpfit.kernels("profiles/decode.json.gz"),
    "profile profiles/gpt.json.gz --top 3": lambda: warpfit.profile("profiles/gpt.json.gz", top=3),
    "profile profiles/layout-slow.json.gz --by operator": lambda: warpfit.profile(
        "profiles/layout-slow.json.gz", by="operator"
    ),
    "profile profiles/science.json.gz --device A100": lambda: warpfit.profile(
        "profiles/science.json.gz", device="A100"
    ),
    "host example:server": lambda: warpfit.host("example:server"),
    "host pastes/error-802.txt --device H100": lambda: warpfit.host("pastes/error-802.txt", device="H100"),
    "devices --catalog": lambda: warpfit.devices(catalog=True),
    "devices snapshot-v1.json": lambda: warpfit.devices("snapshot-v1.json"),
}


@pytest.mark.parametrize("command", CALLS)
def test_answers_are_the_command_lines(command: str) -> None:
    result = CALLS[command]()
    assert result.to_dict() == cli_json(*command.split())
    assert str(result).startswith(cli(*command.split()).stdout.strip())
    assert result._repr_markdown_()[:300] == cli(*command.split(), "--format", "markdown").stdout[:300]
    assert result.is_complete


@pytest.mark.parametrize("page", ["../../docs/reference/python.md", "../released/manual-861b84c.md"])
def test_the_manuals_examples(page: str) -> None:
    outcome = doctest.testfile(page, encoding="utf-8")
    assert outcome.attempted > 0
    assert outcome.failed == 0


def test_a_host_passes_only_on_what_was_checked() -> None:
    server = warpfit.host("example:server")
    assert not server.passes()
    assert not server.passes("pcie_width")
    assert server.passes("power_limit")
    assert [row["gpu"] for row in server.to_records() if "pcie_width" in row["problems"]] == [2]
    assert not warpfit.host("hosts/topo-8-nvswitch.txt").passes("pcie_width")
    with pytest.raises(ValueError, match="pcie_width"):
        server.passes("pcie")


def test_a_listed_kernel_keeps_its_launch() -> None:
    kernel = next(
        each for each in warpfit.kernels("zoo-zstd.fatbin", device="H100", threads=96) if each.name == "hungry"
    )
    assert warpfit.occupancy(kernel=kernel).launch.threads == 96
    assert warpfit.occupancy(kernel=kernel, threads=64).launch.threads == 64
    with pytest.raises(TypeError, match="with a source, kernel must be a name"):
        warpfit.occupancy(source="triton", kernel=kernel)


def test_attributes_are_the_json_keys() -> None:
    result = warpfit.occupancy("H200", threads=256, registers=72, carveout=None)
    assert (result.blocks_per_sm, result.occupancy, result.limiters) == (3, 0.375, ["registers"])
    assert result.advice[0].set.registers == 64
    assert result.grid is None
    assert {"blocks_per_sm", "to_records"} <= set(dir(result))
    with pytest.raises(AttributeError, match="'Occupancy' object has no attribute 'blocks'"):
        _ = result.blocks


def test_a_part_outlives_its_result() -> None:
    launch = warpfit.profile("profiles/gpt.json.gz").kernels[0].launches[0]
    warpfit.profile("profiles/decode.json.gz")
    assert launch.total_ns == 3305416
    assert repr(launch).startswith("Record(threads=128, grid=12800, ")


def test_lists_are_sequences() -> None:
    kernels = warpfit.kernels("triton")
    assert len(kernels) == 2
    assert [kernel.name for kernel in kernels] == ["row_sum", "tile_product"]
    assert kernels[-1].name == kernels[1:][0].name == kernels.kernels[1].name == "tile_product"
    for index in (2, -3):
        with pytest.raises(IndexError):
            kernels[index]


def test_a_listed_device_or_kernel_can_be_asked_about() -> None:
    h200 = next(device for device in warpfit.devices(catalog=True) if device.name == "NVIDIA H200")
    kernel = warpfit.kernels("triton", device=h200)[1]
    assert warpfit.occupancy(kernel=kernel).device == "NVIDIA H200"
    assert warpfit.occupancy(kernel=warpfit.kernels("triton")[1]).source == "architecture"
    on_a100 = warpfit.occupancy("A100", kernel=kernel)
    assert on_a100.messages == ["these figures are for sm_90a code, which this device does not run"]


def test_records_are_flat_rows() -> None:
    rows = warpfit.profile("profiles/gpt.json.gz").to_records()
    table = list(csv.DictReader(io.StringIO(cli("profile", "profiles/gpt.json.gz", "--format", "csv").stdout)))
    assert [(row["name"], row["total_ns"]) for row in rows] == [(row["name"], int(row["total_ns"])) for row in table]
    assert [row["registers"] for row in warpfit.kernels("triton").to_records()] == [23, 168]
    (row,) = warpfit.occupancy("H200", registers=72, grid=1000).to_records()
    assert (row["registers"], row["grid"], row["blocks_per_sm"]) == (72, 1000, 3)
    (row,) = warpfit.device("H200").to_records()
    assert (row["multiprocessors"], row["source"]) == (132, "catalog")
    assert not any(isinstance(cell, dict) for cell in row.values())


def test_an_echo_is_short_and_print_is_whole() -> None:
    kernels = warpfit.kernels(*["zoo-sm90-cuda12.cubin"] * 50)
    assert str(kernels).count("hungry") == 50
    for echo in (repr(kernels), kernels._repr_markdown_()):
        assert echo.count("\n") < 100
        assert "more lines, which print() shows." in echo


def test_a_name_stays_text_in_a_notebook(tmp_path: Path) -> None:
    trace = tmp_path / "trace.json"
    trace.write_bytes(gzip.decompress(Path("profiles/gpt.json.gz").read_bytes()).replace(b"cutlass_75", b"<img>"))
    markdown = warpfit.kernels(trace)._repr_markdown_()
    assert r"\<img\>" in markdown
    assert "<img>" not in markdown


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("show H2000", lambda: warpfit.device("H2000")),
        ("kernels missing.cubin", lambda: warpfit.kernels("missing.cubin")),
        ("kernels snapshot-v1.json", lambda: warpfit.kernels("snapshot-v1.json")),
        ("profile triton", lambda: warpfit.profile("triton")),
        ("devices triton", lambda: warpfit.devices("triton")),
        ("occupancy --device H200 --registers -1", lambda: warpfit.occupancy("H200", registers=-1)),
        ("occupancy --device H200 --threads 1x2x3x4", lambda: warpfit.occupancy("H200", threads=(1, 2, 3, 4))),
        (f"occupancy --device H200 --grid {10**30}", lambda: warpfit.occupancy("H200", grid=10**30)),
    ],
)
def test_bad_input_has_the_command_lines_message(command: str, call: Callable[[], object]) -> None:
    with pytest.raises(warpfit.InputError) as raised:
        call()
    assert isinstance(raised.value, ValueError)
    assert cli(*command.split()).stderr.replace("warpfit-cli: --", "warpfit-cli: ") == f"warpfit-cli: {raised.value}\n"


def test_a_missing_gpu_is_unavailable() -> None:
    with pytest.raises(warpfit.UnavailableError) as raised:
        warpfit.device(99)
    assert cli("show", "99").stderr == f"warpfit-cli: {raised.value}\n"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"regs": 72}, 'unexpected keyword "regs"; a launch has threads, registers'),
        ({"registers": 72.5}, "registers must be an int or a str, not float"),
        ({"registers": True}, "registers must be an int or a str, not bool"),
        ({"registers": (8, 8)}, "registers must be an int or a str, not tuple"),
        ({"threads": (32, None)}, "threads must be an int, a tuple of ints or a str"),
    ],
)
def test_a_wrong_keyword_is_named(keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(TypeError, match=message):
        warpfit.occupancy("H200", **keywords)


def test_an_empty_value_is_no_default() -> None:
    for threads in ("", ()):
        with pytest.raises(warpfit.InputError, match="threads: the value is empty"):
            warpfit.occupancy("H200", threads=threads)


def test_a_path_need_not_be_utf8(tmp_path: Path) -> None:
    path = tmp_path / os.fsdecode(b"caf\xe9.cubin")
    with pytest.raises(warpfit.InputError, match="caf"):
        warpfit.kernels(path)
    path.write_bytes(Path("zoo-sm90-cuda12.cubin").read_bytes())
    assert "hungry" in str(warpfit.kernels(path, "triton"))
    with pytest.raises(warpfit.InputError, match="null character"):
        warpfit.kernels("triton\0x")


def test_a_cut_file_warns_and_gives_the_rest(tmp_path: Path) -> None:
    whole = gzip.decompress(Path("profiles/gpt.json.gz").read_bytes())
    cut = tmp_path / "cut.json"
    cut.write_bytes(whole[: whole.rindex(b'"cat": "kernel"') - 20_000])
    with pytest.warns(warpfit.IncompleteWarning, match="cut.json"):
        profile = warpfit.profile(cut)
    assert not profile.is_complete
    assert 0 < profile.calls < 231
    assert f"warpfit-cli: {profile.messages[0]}\n" in cli("profile", cut).stderr


def test_importing_imports_nothing_else() -> None:
    script = "import sys; before = set(sys.modules); import warpfit; print(*set(sys.modules) - before)"
    names = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {name.partition(".")[0] for name in names} - sys.stdlib_module_names == {"warpfit"}


def test_results_are_sequences_of_values() -> None:
    kernels = warpfit.kernels("zoo-zstd.fatbin", device="H200")
    assert isinstance(kernels, Sequence)
    assert kernels[1] == kernels[1] != kernels[0]
    assert kernels[2] in kernels
    assert kernels.index(kernels[2]) == 2
    assert len({*kernels, *kernels}) == len(kernels)
    with pytest.raises(TypeError, match=r"one item of kernels\(\)"):
        warpfit.occupancy(kernel=kernels)


def test_a_kernel_is_judged_on_the_gpu_that_it_ran_on() -> None:
    kernel = next(each for each in warpfit.kernels("profiles/gpt.json.gz") if each.grid == 8)
    result = warpfit.occupancy(kernel=kernel)
    assert "H100" in result.device
    assert result.busy_multiprocessors == 8
