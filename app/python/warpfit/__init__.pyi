# Attributes are the keys of warpfit-cli's JSON. tests/python/test_stubs.py holds the two together.

from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict, overload, type_check_only

from typing_extensions import Unpack

__version__: str

_Path: TypeAlias = str | PathLike[str]
_Words: TypeAlias = Sequence[_Path]
_DeviceName: TypeAlias = _Path | int | Device
_Number: TypeAlias = SupportsIndex | str | None
_Shape: TypeAlias = _Number | tuple[SupportsIndex, ...] | list[int]
_Origin: TypeAlias = Literal["cuda", "triton", "library"]
_Grouping: TypeAlias = Literal["operator", "phase", "annotation"]
_Kind: TypeAlias = Literal[
    "matmul", "convolution", "attention", "elementwise", "reduction", "layout", "optimizer", "communication", "other"
]
_DeviceSource: TypeAlias = Literal["live", "catalog", "architecture", "file"]

@type_check_only
class _LaunchKeywords(TypedDict, total=False):
    threads: _Shape
    registers: _Number
    static_shared_bytes: _Number
    dynamic_shared_bytes: _Number
    shared_per_thread_bytes: _Number
    barriers: _Number
    carveout: _Number
    cluster: _Shape
    grid: _Shape
    multiprocessors: _Number
    launch_bound_threads: _Number
    required_threads: _Number
    tensor_columns: _Number

def devices(*files: _Path | bytes, catalog: bool = False) -> Devices: ...
def device(name: _DeviceName = 0) -> Device: ...
def host(*files: _Path | bytes, device: _DeviceName | None = None, serials: bool = False) -> Hosts: ...
def occupancy(
    device: _DeviceName | None = None,
    *,
    source: object = None,
    kernel: Kernel | str | None = None,
    target_blocks: int | None = None,
    explain: bool = False,
    **launch: Unpack[_LaunchKeywords],
) -> Occupancy: ...
def kernels(*sources: object, device: _DeviceName | None = None, **launch: Unpack[_LaunchKeywords]) -> Kernels: ...
def profile(
    *sources: object, device: _DeviceName | None = None, top: int = 15, by: Literal["kernel"] | _Grouping = "kernel"
) -> Profile: ...
def replay(
    subject: _Path | _Words,
    *,
    kernels: str | list[str] | tuple[str, ...] | None = None,
    code: _Path | _Words | None = None,
    output: _Path | None = None,
    keep_capture: _Path | None = None,
    skip: float | None = None,
    duration: float | None = None,
) -> Replay: ...

class Error(Exception): ...
class InputError(Error, ValueError): ...
class UnavailableError(Error): ...
class IncompleteWarning(UserWarning): ...

class Record:
    def to_dict(self) -> dict[str, Any]: ...

class Result(Record):
    @property
    def messages(self) -> list[str]: ...
    @property
    def is_complete(self) -> bool: ...
    def _repr_markdown_(self) -> str: ...

@type_check_only
class _Mapping(Record):
    def __getattr__(self, key: str) -> Any: ...

class Device(Result):
    name: str | None
    compute_capability: str | None
    architecture: str | None
    uuid: str | None
    pci_address: str | None
    multiprocessors: int | None
    global_memory_bytes: int | None
    ordinal: int | None
    source: _DeviceSource
    properties: _Mapping
    origins: _Mapping
    implausible: _Mapping
    def to_records(self) -> list[dict[str, Any]]: ...

class Devices(Result, Sequence[Device]):
    devices: list[Device]
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Device]: ...
    @overload
    def __getitem__(self, index: int, /) -> Device: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[Device]: ...
    def to_records(self) -> list[dict[str, Any]]: ...

@type_check_only
class _HostProblem(Record):
    gpu: int | None
    code: str
    message: str

@type_check_only
class _HostGpu(Record):
    ordinal: int
    name: str | None
    numa_node: int | None
    mig_slices: list[str]
    facts: _Mapping

@type_check_only
class _HostLink(Record):
    a: int
    b: int
    kind: str
    peak_bytes_per_second: int | None

@type_check_only
class _Host(Record):
    name: str
    taken_at: str | None
    complete: bool
    problems: list[_HostProblem]
    checked: list[str]
    not_checked: list[str]
    notes: list[str]
    gpus: list[_HostGpu]
    links: list[_HostLink]
    nics: list[_Mapping]

@type_check_only
class _CudaError(Record):
    code: int | None
    title: str
    checks: list[str]
    causes: list[str]
    next_step: str

class Hosts(Result):
    hosts: list[_Host]
    errors: list[_CudaError]
    complete: bool
    missing: list[str]
    def passes(self, *codes: str) -> bool: ...
    def to_records(self) -> list[dict[str, Any]]: ...

class Occupancy(Result):
    device: str
    source: _DeviceSource
    compute_capability: str | None
    launch: Launch
    can_run: bool | None
    blocks_per_sm: int | None
    warps_per_sm: int | None
    max_blocks_per_sm: int | None
    active_clusters: int | None
    largest_cooperative_grid: int | None
    busy_multiprocessors: int | None
    occupancy: float | None
    max_occupancy: float | None
    reachable_occupancy: float | None
    waves: float | None
    limiters: list[str] | None
    fits_on: list[str] | None
    block_limits: _Mapping | None
    resources: _Mapping | None
    clusters: Clusters | None
    grid: Waves | None
    notes: list[Note]
    advice: list[Advice]
    remarks: list[str]
    caveats: list[str]
    measure_with: str | None
    replay: KernelReplay | None
    same_occupancy_up_to: Headroom | None
    best_block_sizes: BlockSizes | None
    budget: Budget | None
    explanation: list[Explanation] | None
    kernel: KernelIdentity | None
    def to_records(self) -> list[dict[str, Any]]: ...

@type_check_only
class Launch(Record):
    threads: int
    registers: int
    static_shared_bytes: int
    dynamic_shared_bytes: int
    shared_per_thread_bytes: int
    barriers: int
    threads_shape: list[int]
    carveout: int | None
    cluster: int | None
    grid: int | None
    multiprocessors: int | None
    launch_bound_threads: int | None
    required_threads: int | None
    cluster_shape: list[int] | None
    grid_shape: list[int] | None
    tensor_columns: int | Literal["unknown"] | None

@type_check_only
class Clusters(Record):
    active_blocks: int
    idle_multiprocessors: int | None
    gpu_occupancy: float
    upper_bound: bool

@type_check_only
class Waves(Record):
    blocks_per_wave: int
    wave_count: int
    last_wave_blocks: int
    whole_wave_grid_above: int
    whole_wave_grid_below: int | None
    last_wave_fill: float

@type_check_only
class Note(Record):
    code: str
    message: str

@type_check_only
class Advice(Record):
    text: str
    set: _Mapping
    triton: _Mapping | None
    blocks_per_sm: int
    occupancy: float
    max_occupancy: float

@type_check_only
class Headroom(Record):
    registers: int
    dynamic_shared_bytes: int

@type_check_only
class BlockSizes(Record):
    threads: list[int]
    occupancy: float

@type_check_only
class Budget(Record):
    blocks_per_sm: int
    reachable: bool
    occupancy: float | None
    registers: int | None
    shared_bytes: int | None
    dynamic_shared_bytes: int | None
    barriers: int | None
    tensor_columns: int | None
    obstacle: str | None
    launch_bounds: str | None
    setting: str | None

@type_check_only
class Explanation(Record):
    title: str
    lines: list[str]

@type_check_only
class KernelIdentity(Record):
    name: str
    file: str
    origin: _Origin
    remarks: list[str]

class Kernel(Record):
    symbol: str
    name: str
    file: str
    architecture: str | None
    origin: _Origin
    threads: int
    static_shared_bytes: int
    threads_source: Literal["recorded", "launch_bound", "user"]
    registers: int | None
    dynamic_shared_bytes: int | None
    barriers: int | None
    stack_bytes: int | None
    spill_store_bytes: int | None
    callee_spill_store_bytes: int | None
    launch_bound_threads: int | None
    tensor_columns: int | None
    blocks_per_sm: int | None
    max_blocks_per_sm: int | None
    calls: int | None
    total_ns: int | None
    num_warps: int | None
    num_stages: int | None
    maxnreg: int | None
    cluster: int | None
    grid: int | None
    occupancy: float | None
    max_occupancy: float | None
    reachable_occupancy: float | None
    profiler_occupancy: float | None
    achieved_occupancy: float | None
    limiters: list[str] | None
    just_past_cliff: bool | None
    shared_is_rounded: bool
    uses_tensor_memory: bool
    device: str | None

class Kernels(Result, Sequence[Kernel]):
    complete: bool
    missing: list[str]
    device: str | None
    kernels: list[Kernel]
    variants: list[Variants]
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Kernel]: ...
    @overload
    def __getitem__(self, index: int, /) -> Kernel: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[Kernel]: ...
    def to_records(self) -> list[dict[str, Any]]: ...

@type_check_only
class Variants(Record):
    name: str
    architecture: str | None
    differ_in: list[str]
    kernels: list[int]

class Profile(Result):
    complete: bool
    missing: list[str]
    calls: int
    total_ns: int | None
    steps: Steps | None
    judged_share: float
    other_device: str | None
    notes: list[str]
    gpus: list[ProfiledGpu]
    groups: list[WorkGroup]
    replays: list[ReplayedKernel]
    findings: list[Finding]
    kernels: list[ProfiledKernel]
    def to_records(self) -> list[dict[str, Any]]: ...

@type_check_only
class Steps(Record):
    count: int
    source: Literal["marked", "repeating", "whole"]
    elapsed_ns: int
    kernels_ns: int
    communication_ns: int
    copies_ns: int
    idle_ns: int
    profiler_ns: int
    gpu: int
    is_waited_for: bool
    notes: list[str]
    parts: list[StepPart]

@type_check_only
class StepPart(Record):
    part: str
    step_ns: int
    operator: str | None
    source: str | None

@type_check_only
class WorkGroup(Record):
    by: _Grouping
    name: str
    shapes: str | None
    source: str | None
    kind: _Kind
    step_ns: int
    step_calls: float
    share: float
    flops: float | None
    bytes: float | None
    share_of_peak: float | None

@type_check_only
class ProfiledGpu(Record):
    name: str | None
    file: str
    calls: int
    busy_ns: int | None
    span_ns: int | None

@type_check_only
class Finding(Record):
    code: str
    cause: str | None
    recoverable_ns: int | None
    message: str
    measure_with: str | None
    affected_ns: int | None
    share: float | None
    kernels: list[str]

@type_check_only
class ProfiledKernel(Record):
    name: str
    short_name: str
    origin: _Origin
    operators: list[str]
    calls: int
    total_ns: int | None
    share: float | None
    step_ns: int | None
    kind: _Kind
    flops: float | None
    bytes: float | None
    share_of_peak: float | None
    gpu_fill: float | None
    launches: list[ProfiledLaunch]

@type_check_only
class ProfiledLaunch(Record):
    calls: int
    threads: int | None
    grid: int | None
    cluster: int | None
    registers: int | None
    shared_bytes: int | None
    barriers: int | None
    stack_bytes: int | None
    total_ns: int | None
    blocks_per_sm: int | None
    busy_multiprocessors: int | None
    occupancy: float | None
    reachable_occupancy: float | None
    achieved_occupancy: float | None
    gpu_fill: float | None
    waves: float | None
    threads_shape: str | None
    grid_shape: str | None
    device: str | None
    limiters: list[str] | None
    findings: list[str]
    blocks_per_sm_range: list[int] | None
    shared_is_rounded: bool
    verdict: Literal["fits", "cannot_launch", "chosen_per_gpu", "unknown"]

class Replay(Result):
    complete: bool
    missing: list[str]
    notes: list[str]
    kernels: list[ReplayedKernel]
    def to_records(self) -> list[dict[str, Any]]: ...

@type_check_only
class KernelReplay(Record):
    name: str
    origin: _Origin
    recorded_ns: int | None
    not_replayed: str | None
    best: int | None
    can_recompile: bool
    has_own_bounds: bool
    capture_name: str | None
    variants: list[TimedVariant]
    headline: str
    lines_to_paste: list[str]
    conclusions: list[str]
    notes: list[str]

@type_check_only
class ReplayedKernel(KernelReplay):
    short_name: str
    share: float | None
    gpu: str | None

@type_check_only
class TimedVariant(Record):
    kind: Literal["as_run", "fewer_blocks", "registers", "threads", "carveout", "combined", "code"]
    output: Literal["same", "differs", "unstable", "fault", "timeout", "unchecked"]
    threads: int | None
    registers: int | None
    spill_store_bytes: int | None
    blocks_per_sm: int
    occupancy: float
    time_ns: int | None
    spread_ns: int | None
    as_run_ns: int | None
    as_run_spread_ns: int | None
    speedup: float | None
    detail: str | None
    equal_bounds: str | None
    change: VariantChange
    shape: VariantShape

@type_check_only
class VariantChange(Record):
    threads: str | None
    register_cap: int | None
    blocks_per_sm: int | None
    carveout_percent: int | None
    dynamic_shared_bytes: int | None
    code: str | None

@type_check_only
class VariantShape(Record):
    grid: str | None
    threads: str | None
    cluster: str | None
    registers: int | None
    static_shared_bytes: int
    dynamic_shared_bytes: int | None
    carveout_percent: int | None
    multiprocessors: int | None
    barriers: int | None
    stack_bytes: int | None
