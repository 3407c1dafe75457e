#include "app/python/sources.hpp"

#include "app/python/arguments.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/toolkit/scratch_folder.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

namespace warpfit::python {
namespace {

using Sources = std::vector<Source>;

FileSource fileInMemory(const std::string& name, nb::handle contents) {
    const nb::bytes bytes(contents);
    return {name, Bytes(std::string(bytes.c_str(), bytes.size()))};
}

std::string nameOfFunction(nb::handle function) {
    return nb::str(nb::getattr(function, "__name__", nb::str("the kernel"))).c_str();
}

[[noreturn]] void refuseUncompiled(nb::handle function) {
    throw InputError(nameOfFunction(function) + " is not compiled yet; launch it once first");
}

void addTritonKernel(nb::handle kernel, Sources& sources) {
    const nb::object metadata = kernel.attr("metadata");
    const auto name = nb::cast<std::string>(metadata.attr("name"));
    if (!nb::cast<bool>(kernel.attr("asm").attr("__contains__")("cubin"))) {
        throw InputError(name + " was not compiled for an NVIDIA GPU");
    }
    // As Triton writes it to its cache.
    const nb::object text = nb::module_::import_("json").attr("dumps")(
        metadata.attr("_asdict")(), nb::arg("default") = nb::module_::import_("builtins").attr("repr"));
    sources.emplace_back(
        TritonCubin{fileInMemory(name + ".cubin", kernel.attr("asm")["cubin"]), nb::cast<std::string>(text)});
}

/// Every variant that a @triton.jit function has compiled.
void addTritonFunction(nb::handle function, Sources& sources) {
    const std::size_t before = sources.size();
    for (const nb::handle caches : function.attr("device_caches").attr("values")()) {
        for (const nb::handle kernel : caches[0].attr("values")()) {
            addTritonKernel(kernel, sources);
        }
    }
    if (sources.size() == before) {
        refuseUncompiled(function);
    }
}

/// CuPy keeps no cubin, so this is what the driver says of the loaded kernel.
void addCupyKernel(nb::handle raw, Sources& sources) {
    const nb::object attributes = raw.attr("attributes");
    const auto number = [&attributes](const char* key) { return nb::cast<int>(attributes[key]); };
    Kernel kernel{.symbol = nb::cast<std::string>(raw.attr("name")),
                  .file = "cupy.RawKernel",
                  .target = Target::fromNumber(number("binary_version")),
                  .registers = number("num_regs"),
                  .staticSharedBytes = number("shared_size_bytes"),
                  .stackBytes = number("local_size_bytes")};
    kernel.name = demangled(kernel.symbol);
    validate(kernel);
    kernel.launchBoundThreads = launchBoundBehind(number("max_threads_per_block"), kernel);
    sources.emplace_back(kernel);
}

/// One kernel for each signature.
void addNumbaFunction(nb::handle function, Sources& sources) {
    const nb::object overloads = function.attr("overloads");
    if (nb::len(overloads) == 0) {
        refuseUncompiled(function);
    }
    for (const nb::handle overload : overloads.attr("values")()) {
        const nb::object cubin = overload.attr("library").attr("get_cubin")();
        // Newer versions wrap the bytes.
        sources.emplace_back(fileInMemory(nameOfFunction(function) + ".cubin", nb::getattr(cubin, "code", cubin)));
    }
}

void addTorchProfiler(nb::handle profiler, Sources& sources) {
    const nb::object results = nb::getattr(profiler.attr("profiler"), "kineto_results", nb::none());
    if (results.is_none()) {
        throw InputError("the profiler has not finished a recording; pass it after its `with` block");
    }
    // PyTorch exports a recording only once, so the trace stays with it for the next call.
    const nb::object recording = profiler.attr("profiler");
    constexpr const char* keptTrace = "_warpfit_trace";
    if (!nb::hasattr(recording, keptTrace)) {
        const ScratchFolder folder;
        std::filesystem::path path = folder.path() / "trace.json";
        try {
            profiler.attr("export_chrome_trace")(path.string());
            if (nb::hasattr(profiler, "wait_for_exports")) {
                profiler.attr("wait_for_exports")();
            }
        } catch (const nb::python_error& error) {
            if (!error.matches(PyExc_RuntimeError)) {
                throw;
            }
            throw InputError(fmt::format("PyTorch cannot export the trace; if you have saved it, pass that file. {}",
                                         nb::str(error.value()).c_str()));
        }
        // PyTorch 2.16 may pack it, and then adds to its name.
        if (!exists(path)) {
            path += ".gz";
        }
        // The open file outlives its name.
        recording.attr(keptTrace) = nb::capsule(new Bytes(Bytes::open(path, input_limits::streamBytes)),
                                                [](void* bytes) noexcept { delete static_cast<Bytes*>(bytes); });
    }
    const auto trace = nb::cast<nb::capsule>(recording.attr(keptTrace));
    sources.emplace_back(FileSource{"torch.profiler", *static_cast<const Bytes*>(trace.data())});
}

struct ForeignKind {
    const char* mark; ///< An attribute that only these have.
    void (*add)(nb::handle, Sources&);
};

void addSources(nb::handle object, Sources& sources);

/// @triton.autotune and @triton.heuristics.
void addTritonWrapper(nb::handle wrapper, Sources& sources) {
    addSources(wrapper.attr("fn"), sources);
}

// clang-format off
constexpr auto foreignKinds = std::to_array<ForeignKind>({
    // mark                           add
    {"asm",                           addTritonKernel},
    {"device_caches",                 addTritonFunction},
    {"arg_names",                     addTritonWrapper},
    {"max_dynamic_shared_size_bytes", addCupyKernel},
    {"get_regs_per_thread",           addNumbaFunction},
    {"export_chrome_trace",           addTorchProfiler},
});
// clang-format on

void addSources(nb::handle object, Sources& sources) {
    if (const auto path = pathIn(object)) {
        sources.emplace_back(FileSource{*path});
        return;
    }
    if (nb::isinstance<nb::bytes>(object)) {
        sources.emplace_back(fileInMemory("bytes", object));
        return;
    }
    for (const ForeignKind& kind : foreignKinds) {
        // The class comes first, because a property may compile the kernel, and hasattr() would hide its errors.
        if (nb::hasattr(object.type(), kind.mark) || nb::hasattr(object, kind.mark)) {
            kind.add(object, sources);
            return;
        }
    }
    refuseType(object, "expected a path, bytes, a Triton kernel, a cupy.RawKernel, a Numba CUDA kernel or a "
                       "torch.profiler.profile");
}

} // namespace

std::vector<Source> sourcesIn(nb::handle objects) {
    if (nb::len(objects) == 0) {
        throw nb::type_error("expected at least one path or object to read");
    }
    Sources sources;
    for (const nb::handle object : objects) {
        addSources(object, sources);
    }
    return sources;
}

} // namespace warpfit::python
