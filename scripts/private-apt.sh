# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For scripts that download Debian packages without root, and leave apt's own state alone.

# private_apt DIR ARCH [OPTION]...: fetches the package lists of ARCH into DIR, an absolute path,
# and sets the array "apt" to the options with which apt-get and apt-cache use them.
private_apt() {
	local dir=$1 arch=$2

	shift 2
	mkdir -p "$dir/lists/partial" "$dir/cache"
	apt=(-qq -o "APT::Architecture=$arch" -o "APT::Architectures=$arch"
		-o "Dir::State::Lists=$dir/lists" -o "Dir::Cache=$dir/cache"
		-o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)" "$@")
	apt-get "${apt[@]}" update
}
