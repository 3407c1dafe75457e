#include "app/recorder/driver.hpp"

#include "app/recorder/symbols.hpp"

namespace warpfit::driver {

bool load(Library& library) {
    using recorder::resolve;
    void* handle = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) {
        return false;
    }
    resolve(handle, "cuCtxRecordEvent", library.ctxRecordEvent);
    return resolve(handle, "cuCtxGetCurrent", library.ctxGetCurrent) &&
           resolve(handle, "cuCtxGetId", library.ctxGetId) && resolve(handle, "cuCtxGetDevice", library.ctxGetDevice) &&
           resolve(handle, "cuEventCreate", library.eventCreate) &&
           resolve(handle, "cuEventRecord", library.eventRecord) &&
           resolve(handle, "cuEventQuery", library.eventQuery) &&
           resolve(handle, "cuEventDestroy_v2", library.eventDestroy) &&
           resolve(handle, "cuStreamCreate", library.streamCreate) &&
           resolve(handle, "cuStreamSynchronize", library.streamSynchronize) &&
           resolve(handle, "cuStreamDestroy_v2", library.streamDestroy) &&
           resolve(handle, "cuFuncGetAttribute", library.funcGetAttribute) &&
           resolve(handle, "cuFuncGetModule", library.funcGetModule) &&
           resolve(handle, "cuFuncGetName", library.funcGetName) &&
           resolve(handle, "cuFuncGetParamInfo", library.funcGetParamInfo) &&
           resolve(handle, "cuKernelGetFunction", library.kernelGetFunction) &&
           resolve(handle, "cuModuleGetGlobal_v2", library.moduleGetGlobal) &&
           resolve(handle, "cuPointerGetAttributes", library.pointerGetAttributes) &&
           resolve(handle, "cuMemGetAddressRange_v2", library.memGetAddressRange) &&
           resolve(handle, "cuMemGetInfo_v2", library.memGetInfo) &&
           resolve(handle, "cuMemAlloc_v2", library.memAlloc) && resolve(handle, "cuMemFree_v2", library.memFree) &&
           resolve(handle, "cuMemcpyAsync", library.memcpyAsync) &&
           resolve(handle, "cuGraphGetNodes", library.graphGetNodes) &&
           resolve(handle, "cuGraphGetEdges_v2", library.graphGetEdges) &&
           resolve(handle, "cuGraphNodeGetType", library.graphNodeGetType) &&
           resolve(handle, "cuGraphKernelNodeGetParams_v2", library.graphKernelNodeGetParams) &&
           resolve(handle, "cuGraphKernelNodeGetAttribute", library.graphKernelNodeGetAttribute) &&
           resolve(handle, "cuGraphMemcpyNodeGetParams", library.graphMemcpyNodeGetParams) &&
           resolve(handle, "cuGraphMemsetNodeGetParams", library.graphMemsetNodeGetParams);
}

} // namespace warpfit::driver
