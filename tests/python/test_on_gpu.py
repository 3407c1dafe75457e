"""Real objects, against their own packages' figures. Each test skips without its package or a GPU."""

import subprocess
import sys
from typing import Any

import pytest
import warpfit

pytestmark = [
    pytest.mark.skipif(len(warpfit.devices()) == 0, reason="there is no GPU"),
    pytest.mark.filterwarnings("ignore", "error::warpfit.IncompleteWarning"),
]


def test_the_live_gpu_is_pytorchs() -> None:
    properties = pytest.importorskip("torch").cuda.get_device_properties(0)
    assert (warpfit.device().name, warpfit.device().source) == (properties.name, "live")
    assert warpfit.devices()[0].multiprocessors == properties.multi_processor_count


def test_asking_first_leaves_the_driver_to_the_program() -> None:
    pytest.importorskip("torch")
    program = """if True:
        import ctypes, warpfit
        assert warpfit.devices()[0].source == "live"
        assert ctypes.CDLL("libcuda.so.1").cuDeviceGetCount(ctypes.byref(ctypes.c_int())) != 0
        import torch
        with torch.profiler.profile():
            torch.ones(4, device="cuda").relu()
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_triton() -> None:
    torch, triton = pytest.importorskip("torch"), pytest.importorskip("triton")
    from triton_kernel import double

    with pytest.raises(warpfit.InputError, match="double is not compiled yet"):
        warpfit.kernels(double)
    values = torch.ones(4096, device="cuda")
    compiled = double[(4,)](values, 1024, num_warps=8)
    (kernel,) = warpfit.kernels(compiled, device=0)
    assert (kernel.name, kernel.registers, kernel.threads, kernel.origin) == ("double", compiled.n_regs, 256, "triton")
    assert warpfit.occupancy(kernel=kernel).blocks_per_sm == kernel.blocks_per_sm
    tuned = triton.autotune([triton.Config({"size": 1024}, num_warps=warps) for warps in (2, 4)], key=[])(double)
    tuned[(4,)](values)
    assert {kernel.num_warps for kernel in warpfit.kernels(tuned)} == {2, 4, 8}


def test_cupy() -> None:
    cupy = pytest.importorskip("cupy")
    raw = cupy.RawKernel(
        """extern "C" __global__ void __launch_bounds__(128) stage(float* x) {
               __shared__ float tile[10000];
               tile[threadIdx.x] = x[0];
               __syncthreads();
               x[threadIdx.x] = tile[int(x[1])];
           }""",
        "stage",
    )
    (kernel,) = warpfit.kernels(raw, device=0)
    assert (kernel.registers, kernel.static_shared_bytes, kernel.threads) == (raw.num_regs, 40000, 128)
    assert kernel.blocks_per_sm == cupy.cuda.driver.occupancyMaxActiveBlocksPerMultiprocessor(raw.kernel.ptr, 128, 0)


def test_numba() -> None:
    cuda, numpy = pytest.importorskip("numba.cuda"), pytest.importorskip("numpy")

    @cuda.jit
    def increment(values: Any) -> None:
        values[cuda.grid(1)] += 1

    with pytest.raises(warpfit.InputError, match="increment is not compiled yet"):
        warpfit.kernels(increment)
    increment[1, 32](cuda.to_device(numpy.zeros(32)))
    (kernel,) = warpfit.kernels(increment, device=0)
    assert "increment" in kernel.name
    assert [kernel.registers] == list(increment.get_regs_per_thread().values())


def test_pytorchs_profiler() -> None:
    torch = pytest.importorskip("torch")
    values = torch.ones(1024, 1024, device="cuda")
    with torch.profiler.profile() as profiler:
        with pytest.raises(warpfit.InputError, match="has not finished"):
            warpfit.profile(profiler)
        for _ in range(3):
            values.relu()
        torch.cuda.synchronize()
    (kernel,) = warpfit.profile(profiler).kernels
    (own,) = (event for event in profiler.key_averages() if event.key == kernel.name)
    assert (kernel.calls, kernel.total_ns) == (3, pytest.approx(own.device_time_total * 1000, abs=10))
    assert warpfit.profile(profiler).calls == 3


def test_pandas_takes_records() -> None:
    frame = pytest.importorskip("pandas").DataFrame(warpfit.profile("profiles/gpt.json.gz").to_records())
    assert frame.total_ns.sum() == 15946405
