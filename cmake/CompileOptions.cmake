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

# In a portable build, the target needs only glibc, and shows none of its libraries to a process that has its own.
function(warpfit_link_portably target)
    if(WARPFIT_PORTABLE)
        target_link_options(${target} PRIVATE
            -static-libstdc++ -static-libgcc -s LINKER:--gc-sections,--as-needed,--exclude-libs=ALL,-Bsymbolic)
    endif()
endfunction()

# With CMAKE_UNITY_BUILD, a few files of one folder make a translation unit: headers take most of a file's time to compile
# and to lint, and a larger unit is slow to rebuild. Clang's analyser looks into included sources only from a file that
# has "UnifiedSource" in its name.
function(warpfit_unite_folders target)
    set(files_per_unit 4)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    # GCC takes an included source for a header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[a-z_/]+/[a-z_0-9]+\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER ${folder} name)
        list(LENGTH earlier_in_${name} position)
        list(APPEND earlier_in_${name} ${source})
        math(EXPR unit "${position} / ${files_per_unit}")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${name}_${unit})
    endforeach()
endfunction()
