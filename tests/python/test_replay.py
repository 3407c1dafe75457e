"""replay() on the stand-in GPU of tests/driver, and on saved results."""

import os
import shutil
import signal
import threading
import time
from pathlib import Path
from typing import Any

import pytest
import warpfit
from conftest import DATA, cli_json
from test_stubs import assert_is

DRIVER = Path(shutil.which("warpfit-cli") or "").parent.parent / "tests/driver"
SOLVER = DRIVER / "gpu/test_solver"
# The stand-in computes on the CPU, so the data is kept small.
SOLVE = [SOLVER, "floats", "4096"]


@pytest.fixture
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Sets up the stand-in GPU in an empty working folder, and gives the folder for temporary files."""
    if not SOLVER.exists():
        assert "CI" not in os.environ
        pytest.skip("needs the stand-in GPU, which is built with the CUDA Toolkit")
    for name in ("work", "scratch"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{SOLVER.parent}:{DRIVER}")
    return tmp_path / "scratch"


def test_a_command_is_run_and_leaves_nothing(scratch: Path, capfd: pytest.CaptureFixture[str]) -> None:
    result = warpfit.replay([*SOLVE, "say", "a; $(b)", "run", "relax", "4"])
    assert capfd.readouterr().out.count("a; $(b)") == 1
    (kernel,) = result.kernels
    assert kernel.short_name == "relax"
    assert kernel.variants[kernel.best].speedup > 1.03
    assert kernel.lines_to_paste
    assert [row["best"] for row in result.to_records()].index(True) == kernel.best
    assert [*scratch.iterdir(), *Path().iterdir()] == []


@pytest.mark.usefixtures("scratch")
def test_a_kept_capture_times_an_edit() -> None:
    command = [*SOLVE, "run", "relax", "4", "run", "block_sum", "4"]
    first = warpfit.replay(command, output="first.json", keep_capture=Path("kept"), skip=0)
    assert {kernel.short_name for kernel in first.kernels} == {"relax", "block_sum"}
    assert warpfit.replay("first.json") == first
    (kernel,) = warpfit.replay("kept", kernels="relax", code=[SOLVER.parent / "solver.cubin"]).kernels
    assert [(each.change.code, each.output) for each in kernel.variants if each.kind == "code"] == [
        ("solver.cubin", "same")
    ]
    with pytest.raises(warpfit.InputError, match="status 2"):
        warpfit.replay("kept", code="absent.cu", output="first.json")
    with pytest.raises(warpfit.InputError, match="absent"):
        warpfit.replay("first.json", kernels=["absent"])


@pytest.mark.usefixtures("scratch")
def test_a_program_that_fails_still_gives_its_times() -> None:
    with pytest.warns(warpfit.IncompleteWarning, match="status 3"):
        result = warpfit.replay([*SOLVE, "run", "block_sum", "4", "exit", "3"])
    assert result.kernels[0].best is None
    with pytest.raises(warpfit.InputError, match="status 127"):
        warpfit.replay(["./absent"])


def test_without_a_gpu_nothing_is_run(scratch: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TEST_DRIVER_GPUS", "")
    with pytest.raises(warpfit.UnavailableError):
        warpfit.replay(["touch", "ran"])
    assert [*scratch.iterdir(), *Path().iterdir()] == []


def test_ctrl_c_ends_the_program_and_leaves_nothing(scratch: Path) -> None:
    started = scratch.parent / "started"

    def interrupt() -> None:
        deadline = time.monotonic() + 60
        while not started.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    script = '"$0" run relax 4 && echo $$ > "$1.new" && mv "$1.new" "$1" && exec sleep 600'
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=interrupt)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            warpfit.replay(["sh", "-c", script, SOLVER, started])
    finally:
        thread.join()
        signal.signal(signal.SIGINT, previous)
    assert not Path("/proc", started.read_text().strip()).exists()
    assert [*scratch.iterdir(), *Path().iterdir()] == []


def assert_is_the_command_lines(file: Path, stub: dict[str, Any]) -> None:
    result = warpfit.replay(file)
    assert result.to_dict() == cli_json("replay", str(file))
    assert_is(result, stub["Replay"], stub, "Replay")
    profile = warpfit.profile(file)
    assert profile.replays == result.kernels
    assert_is(profile, stub["Profile"], stub, "Profile")
    first = result.kernels[0]
    occupancy = warpfit.occupancy(source=file, kernel=first.name)
    assert occupancy.replay.variants == first.variants
    assert_is(occupancy, stub["Occupancy"], stub, "Occupancy")


@pytest.mark.usefixtures("scratch")
def test_a_result_has_the_command_lines_answer_and_the_declared_types(stub: dict[str, Any]) -> None:
    warpfit.replay([*SOLVE, "run", "relax", "4", "run", "scatter", "4"], output="result.json")
    for file in [Path("result.json"), *DATA.glob("replay/*.json")]:
        assert_is_the_command_lines(file, stub)


def test_a_recording_without_times_has_no_kernels() -> None:
    result = warpfit.replay("recording-v1.json")
    assert result.kernels == []
    assert str(result).startswith("No kernel was replayed")


@pytest.mark.parametrize(
    ("subject", "keywords", "error", "message"),
    [
        ([], {}, warpfit.InputError, "empty"),
        (7, {}, TypeError, "a command as a list"),
        (["true", 7], {}, TypeError, "each word"),
        (["true"], {"kernels": [7]}, TypeError, "kernels must be"),
        (["true"], {"skip": "2"}, TypeError, "seconds"),
        (["true"], {"output": 7}, TypeError, "output must be"),
        ("scale.o", {}, warpfit.InputError, "pass the command as a list"),
        ("triton", {"keep_capture": "kept"}, warpfit.InputError, "for a command"),
        ("recording-v2.json", {"code": "zoo.cu"}, warpfit.InputError, "for a capture folder"),
        ("recording-v2.json", {"output": "out.json"}, warpfit.InputError, "for a capture folder"),
    ],
)
def test_bad_arguments_are_refused(subject: Any, keywords: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        warpfit.replay(subject, **keywords)
