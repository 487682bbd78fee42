# shellcheck shell=bash
# Finds out which system packages are missing and installs them. The other scripts source this.
#
# A need is tested by what it provides, so that a cluster's modules count as well as packages.

missing=()

say() { echo "setup: $*" >&2; }
die() { say "$*"; exit 1; }

has_program() { type -P "$@" >/dev/null; }
has_library() { pkg-config --exists "$@" 2>/dev/null; }

# Debian's packages serve /usr/bin/python3, whatever else is first on PATH.
has_module() {
    /usr/bin/python3 -c "import importlib.util as u; assert u.find_spec('$1')" 2>/dev/null
}

# need "PACKAGE..." TEST...: notes the Debian packages as missing unless the test passes.
need() {
    local packages
    read -ra packages <<<"$1"
    shift
    "$@" || missing+=("${packages[@]}")
}

install_needed() {
    [ ${#missing[@]} -gt 0 ] || return 0
    has_program apt-get ||
        die "install these (Debian's names) or load their modules, then try again: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if [ "$(id -u)" != 0 ]; then
        has_program sudo || die "ask an administrator to run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "installing ${missing[*]}"
    "${apt[@]}" update >&2 || say "not every package list could be updated; trying with those here"
    local log
    if ! log=$("${apt[@]}" install --yes --no-install-recommends "${missing[@]}" 2>&1); then
        tail -n 20 <<<"$log" >&2
        die "could not run: apt-get install ${missing[*]}"
    fi
    missing=()
}
