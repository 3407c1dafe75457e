# The language level and warnings of every target in this project.
function(warpfit_compile_options target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast -Wnon-virtual-dtor
        -Woverloaded-virtual -Wformat=2 -Wimplicit-fallthrough
        # Qt's sizes are signed and the standard library's are not.
        -Wno-sign-conversion
        # Designated initialisers leave members at their defaults on purpose.
        -Wno-missing-field-initializers
        # Clang 19 reports one inside GCC 12's std::stable_sort.
        $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
        $<$<BOOL:${WARPFIT_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()
