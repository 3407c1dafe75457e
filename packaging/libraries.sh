# shellcheck shell=bash
# Gets the compiler, the libraries and the Python tools. The script that sources this sets $root.

declare -r conda_prefix=${root:?}/build/conda venv=$root/build/venv
declare -ra build_packages=(
    g++ mold cmake ninja-build pkgconf libfmt-dev nlohmann-json3-dev libcli11-dev
    libelf-dev libarchive-dev libzstd-dev liblz4-dev zlib1g-dev libsqlite3-dev rapidjson-dev
    qt6-base-dev qt6-charts-dev qt6-svg-dev qt6-qpa-plugins libqt6opengl6-dev libgl-dev fonts-dejavu-core
)
declare -ra test_packages=(desktop-file-utils locales zstd)
declare -rA oldest_versions=([g++]=12 [cmake]=3.25 [libfmt-dev]=9 [nlohmann-json3-dev]=3.11 [qt6-base-dev]=6.4)
# apt, conda or system, once install_libraries has run.
libraries=

fail() {
    echo "$1" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_be_root() {
    ((EUID == 0)) || sudo -n true || sudo -v
} 2>/dev/null

missing_packages() {
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || echo "$package"
    done
}

update_package_lists() {
    # One unreachable third-party source should not stop the install.
    as_root apt-get update -qq >&2 || true
}

offered_version() {
    LC_ALL=C apt-cache policy "$1" | sed -nE '0,/Candidate:/s/^ *Candidate: ([0-9]+:)?([0-9].*)/\2/p'
}

apt_is_new_enough() {
    local package
    for package in "${!oldest_versions[@]}"; do
        dpkg --compare-versions "$(offered_version "$package")" ge "${oldest_versions[$package]}" || return 1
    done
}

# It asks for a password only if apt may turn out to serve.
apt_serves() {
    grep -qsE '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release || return 1
    # A fresh container has no lists.
    if [[ -z $(offered_version libfmt-dev) ]]; then
        can_be_root && update_package_lists
    fi
    apt_is_new_enough && { [[ -z $(missing_packages "${build_packages[@]}") ]] || can_be_root; }
}

install_packages() {
    local -a missing
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    can_be_root || fail "There is no sudo. Set WARPFIT_LIBRARIES=conda, or run as root: apt-get install ${missing[*]}"
    echo "Installing ${missing[*]}" >&2
    update_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Once a shell is set up for them, these are functions, and only the variables say where the programs are.
conda_program() {
    command -v micromamba || command -v "${MAMBA_EXE:-mamba}" || command -v "${CONDA_EXE:-conda}" ||
        fail "This needs micromamba, mamba or conda. Without root, get the first with: bash <(curl -L micro.mamba.pm)"
}

# create_environment PREFIX FILE does nothing while the file is the same.
create_environment() {
    cmp -s "$2" "$1/environment.yml" && return
    local program verb=create
    program=$(conda_program) || exit
    # conda 26's create takes "nodefaults" for a channel. Its update knows the word, and creates too.
    [[ ${program##*/} != conda ]] || verb=update
    echo "Installing ${2#"$root"/} into ${1#"$root"/}" >&2
    rm -rf "$1"
    # Packages are chosen for the oldest glibc, since ./dev package passes them on.
    CONDA_OVERRIDE_GLIBC=2.28 CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$program" env "$verb" --prefix "$1" --file "$2" >&2
    cp "$2" "$1/environment.yml"
}

use_conda() {
    create_environment "$conda_prefix" "$root/environment.yml"
    export PATH=$conda_prefix/bin:$PATH CXX=$conda_prefix/bin/g++ CMAKE_PREFIX_PATH=$conda_prefix
}

# With apt, it also installs the packages that are named.
install_libraries() {
    # A choice lasts as long as its build folder.
    : "${libraries:=${WARPFIT_LIBRARIES:-$(cat "$root/build/release/libraries" 2>/dev/null || true)}}"
    if [[ -z $libraries ]]; then
        if apt_serves; then libraries=apt; else libraries=conda; fi
    fi
    case $libraries in
    apt) install_packages "${build_packages[@]}" "$@" ;;
    conda) use_conda ;;
    system) ;;
    *) fail "WARPFIT_LIBRARIES is \"$libraries\"; choose apt, conda or system." ;;
    esac
}

install_python_tools() {
    local -r requirements=$root/tests/python/requirements.txt
    cmp -s "$requirements" "$venv/requirements.txt" && [[ -x $venv/bin/python ]] && return
    install_libraries python3-dev python3-venv
    python3 -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --requirement "$requirements" >&2
    cp "$requirements" "$venv"
}

# install_wheels FOLDER REQUIREMENT... does nothing while the requirements are the same.
install_wheels() {
    [[ $(cat "$1/wheels" 2>/dev/null) != "${*:2}" ]] || return 0
    echo "Installing ${*:2} into ${1#"$root"/}" >&2
    rm -rf "$1"
    "$venv/bin/python" -m pip install --quiet --target "$1" "${@:2}" >&2
    echo "${*:2}" >"$1/wheels"
}

# What the tests need of the CUDA Toolkit, from NVIDIA's wheels. Many installs have nvcc and lack the rest.
install_test_tools() {
    install_libraries "${test_packages[@]}"
    install_python_tools
    [[ $libraries != system ]] || return 0
    if ! command -v nvcc >/dev/null && [[ ! -x /usr/local/cuda/bin/nvcc && -z ${CUDAToolkit_ROOT:-} ]]; then
        install_wheels "$root/build/toolkit" nvidia-cuda-{nvcc,crt}==13.0.88 nvidia-nvvm==13.0.88 \
            nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85
        export CUDAToolkit_ROOT=$root/build/toolkit/nvidia/cu13
        # The wheels leave out the links that CMake and nvcc look for.
        ln -sfn lib "$CUDAToolkit_ROOT/lib64"
        ln -sf libcudart.so.13 "$CUDAToolkit_ROOT/lib/libcudart.so"
    fi
    install_wheels "$root/build/tools" nvidia-{cuda-nvdisasm,cuda-cuobjdump,nvml-dev}==13.2.51
    export PATH=$PATH:$root/build/tools/nvidia/cu13/bin NVML_INCLUDE_DIR=$root/build/tools/nvidia/cu13/include
}
