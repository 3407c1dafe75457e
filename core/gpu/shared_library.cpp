#include "warpfit/gpu/shared_library.hpp"

#include <dlfcn.h>

namespace warpfit {

SharedLibrary::SharedLibrary(const std::string& name)
    : m_handle(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)), m_loadError(isLoaded() ? "" : dlerror()) {}

SharedLibrary::Symbol SharedLibrary::find(const char* name) const {
    return {isLoaded() ? dlsym(m_handle, name) : nullptr};
}

} // namespace warpfit
