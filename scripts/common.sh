# shellcheck shell=sh
# What the scripts share. Each sources this file from the repository's root.

: "${TRICC_TEST_TOOLS:=${XDG_CACHE_HOME:-$HOME/.cache}/tricc-dev}"
export TRICC_TEST_TOOLS

# As in the Makefile, so that Go compiles each package once for building, checking and testing.
export CGO_ENABLED=0

say() { printf '%s\n' "$*" >&2; }

have() { command -v "$1" >/dev/null 2>&1; }

# conda_tool NAME FILE PACKAGE...
# Installs conda-forge packages in the folder NAME, which must then hold FILE.
conda_tool() {
	prefix=$TRICC_TEST_TOOLS/$1 file=$2
	shift 2
	# An interrupted install may hold the file, but the history, which names the packages as they
	# were asked for, is written last.
	if [ -e "$prefix/$file" ] && grep -qsF -e "$*" "$prefix/conda-meta/history"; then
		return
	fi
	say "Installing $* from conda-forge in $prefix"
	micromamba create -q -y -p "$prefix" -c conda-forge "$@" || return
	[ -e "$prefix/$file" ] || {
		say "$prefix has no $file after installing $*."
		return 1
	}
}

install_pocl() { conda_tool pocl lib/libpocl.so pocl=7.1; }

# Builds nfpm for this machine if need be, and sets nfpm to its path.
install_nfpm() {
	nfpm_version=2.43.0
	nfpm=$TRICC_TEST_TOOLS/nfpm-$nfpm_version/nfpm
	[ ! -x "$nfpm" ] || return 0
	say "Building nfpm $nfpm_version in $(dirname "$nfpm")"
	# These options let it share the standard library's objects with bin/tricc.
	GOOS='' GOARCH='' GOBIN=$(dirname "$nfpm") go install github.com/goreleaser/nfpm/v2/cmd/nfpm@v$nfpm_version
}
