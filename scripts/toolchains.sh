# shellcheck shell=bash
# Gets the tools that Debian lacks into build/. Other scripts source it, from the project's root.

# usage: get_from_conda FOLDER PACKAGE...
get_from_conda() {
    local prefix=$PWD/build/$1
    shift
    [[ $(cat "$prefix/packages" 2>/dev/null) != "$*" ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "These tools come from conda-forge, which needs micromamba: $*" >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
    echo "$*" >"$prefix/packages"
}

# Debian has no Highway for other platforms, so they build it from its source package. The lists that apt needs for
# that are kept apart from the system's.
get_highway() {
    [[ ! -d build/highway ]] || return 0
    local work=$PWD/build/apt list
    mkdir -p "$work/lists/partial"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources; do
        [[ ! -f $list ]] || sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$list" >"$work/${list##*/}"
    done
    local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work"
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
    (cd "$work" && "${apt[@]}" update && "${apt[@]}" source --download-only highway && tar xf highway_*.orig.tar.*)
    mv "$work"/highway-*/ build/highway
}

# Debian's is too old.
get_emscripten() {
    command -v emcmake >/dev/null || get_from_conda emscripten emscripten=3.1.58
    PATH=$PATH:$PWD/build/emscripten/bin
}
