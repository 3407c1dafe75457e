"""Stand-ins with the attributes of other packages' objects. test_on_gpu.py has the real ones."""

import csv
import gzip
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
import warpfit


def triton_kernel(name: str, **changes: object) -> SimpleNamespace:
    fields = json.loads(Path(f"triton/{name}.json").read_text()) | {"target": object()} | changes
    metadata = SimpleNamespace(**fields, _asdict=lambda: fields)
    return SimpleNamespace(metadata=metadata, asm={"cubin": Path(f"triton/{name}.cubin").read_bytes()})


def triton_function(*kernels: SimpleNamespace) -> SimpleNamespace:
    return SimpleNamespace(__name__="product", device_caches={0: (dict(enumerate(kernels)), {})})


class RawKernel:
    def __init__(self, row: dict[str, str]) -> None:
        self.name = row["symbol"]
        self.row = row

    @property
    def attributes(self) -> dict[str, int]:
        return {
            "binary_version": 90,
            "num_regs": int(self.row["registers"]),
            "shared_size_bytes": int(self.row["static_shared_bytes"]),
            "local_size_bytes": int(self.row["stack_bytes"]),
            "max_threads_per_block": int(self.row["largest_launchable_block"]),
        }

    @property
    def max_dynamic_shared_size_bytes(self) -> int:
        raise AssertionError("it would compile the kernel")


class Profiler:
    def __init__(self) -> None:
        self.profiler: SimpleNamespace | None = SimpleNamespace(kineto_results=object())
        self.saved: Path | None = None

    def export_chrome_trace(self, path: str) -> None:
        if self.saved:
            raise RuntimeError("Trace is already saved.")
        self.saved = Path(path)
        self.saved.write_bytes(gzip.decompress(Path("profiles/gpt.json.gz").read_bytes()))


def test_a_triton_kernel_equals_its_cache() -> None:
    (kernel,) = warpfit.kernels(triton_kernel("tile_product"), device="H100")
    (cached,) = warpfit.kernels("triton/tile_product.json", device="H100")
    assert kernel.to_dict() == cached.to_dict() | {"file": "tile_product.cubin"}
    assert (kernel.dynamic_shared_bytes, kernel.num_stages, kernel.blocks_per_sm) == (98304, 3, 2)


def test_an_autotuner_gives_every_variant() -> None:
    function = triton_function(triton_kernel("tile_product"), triton_kernel("tile_product", num_stages=2, shared=65536))
    kernels = warpfit.kernels(SimpleNamespace(arg_names=[], fn=function))
    assert sorted((kernel.num_stages, kernel.blocks_per_sm) for kernel in kernels) == [(2, 3), (3, 2)]
    assert "num_stages" in kernels.variants[0].differ_in


def test_what_triton_has_not_compiled_for_nvidia_is_refused() -> None:
    with pytest.raises(warpfit.InputError, match="product is not compiled yet; launch it once first"):
        warpfit.kernels(triton_function())
    with pytest.raises(warpfit.InputError, match="row_sum was not compiled for an NVIDIA GPU"):
        warpfit.kernels(SimpleNamespace(metadata=triton_kernel("row_sum").metadata, asm={"hsaco": b""}))


def test_cupy_kernels_have_the_figures_of_their_binary() -> None:
    def figures(kernels: warpfit.Kernels) -> dict[str, object]:
        return {k.name: (k.registers, k.static_shared_bytes, k.launch_bound_threads, k.occupancy) for k in kernels}

    raws = [RawKernel(row) for row in csv.DictReader(Path("zoo-sm90-driver.csv").read_text().splitlines())]
    assert figures(warpfit.kernels(*raws)) == figures(warpfit.kernels("zoo-zstd.fatbin", device="H200"))
    on_a100 = warpfit.kernels(raws[0], device="A100")
    assert (len(on_a100), on_a100.messages) == (0, ["plain: it has no code for sm_80, only for sm_90"])


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_a_numba_kernel_is_read_from_its_cubin(is_wrapped: bool) -> None:
    cubin = Path("triton/row_sum.cubin").read_bytes()
    library = SimpleNamespace(get_cubin=lambda: SimpleNamespace(code=cubin) if is_wrapped else cubin)
    function = SimpleNamespace(__name__="add", get_regs_per_thread=None, overloads={})
    with pytest.raises(warpfit.InputError, match="add is not compiled yet"):
        warpfit.kernels(function)
    function.overloads["float32[:]"] = SimpleNamespace(library=library)
    assert [(kernel.file, kernel.registers) for kernel in warpfit.kernels(function)] == [("add.cubin", 23)]


def test_bytes_are_a_files_contents() -> None:
    assert len(warpfit.kernels(Path("zoo-zstd.fatbin").read_bytes(), device="H200")) == 8


def test_a_profiler_is_exported_once_and_leaves_no_file() -> None:
    profiler = Profiler()
    assert warpfit.profile(profiler).calls == warpfit.profile(profiler).calls == 231
    assert profiler.saved is not None
    assert not profiler.saved.parent.exists()


def test_a_profiler_may_pack_its_trace_under_another_name() -> None:
    packed = Path("profiles/gpt.json.gz").read_bytes()
    profiler = SimpleNamespace(
        profiler=SimpleNamespace(kineto_results=object()),
        export_chrome_trace=lambda path: Path(path + ".gz").write_bytes(packed),
    )
    assert warpfit.profile(profiler).calls == 231


def test_a_profiler_with_nothing_to_export_says_what_to_do(tmp_path: Path) -> None:
    profiler = Profiler()
    profiler.export_chrome_trace(str(tmp_path / "trace.json"))
    with pytest.raises(warpfit.InputError, match="pass that file"):
        warpfit.profile(profiler)
    profiler.profiler = None
    with pytest.raises(warpfit.InputError, match="after its `with` block"):
        warpfit.profile(profiler)


def test_other_objects_are_refused() -> None:
    with pytest.raises(TypeError, match=r"expected a path, .*, not int"):
        warpfit.kernels(3)
    with pytest.raises(TypeError, match="at least one"):
        warpfit.profile()
