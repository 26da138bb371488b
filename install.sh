#!/bin/sh
# Installs takeover and sets it up in Claude Code. Nothing runs before the last
# line, so a download that was cut off does nothing.
set -eu

usage() {
	cat <<'END'
Usage: install.sh [OPTIONS] [SOURCE]

SOURCE is a release archive (a file or a URL, with checksums.txt beside it), a git
URL or a folder. Without one, the folder that holds this script is installed.

  --prefix DIR    install under DIR (default: where it is now, else ~/.local)
  --no-setup      install the program, and leave Claude Code's settings alone
  --project       set it up for the current project only
  --desktop       also register the MCP server with Claude Desktop
  --uninstall     take it out of Claude Code and delete the program
END
}

say() { printf '%s\n' "$*"; }
has() { command -v "$1" >/dev/null 2>&1; }
under_sudo() { [ "${SUDO_USER:-root}" != root ] && [ "$(id -u)" = 0 ]; }
die() {
	say "install.sh: $*" >&2
	exit 1
}

default_prefix() {
	current=$(command -v takeover) || current=
	current=${current%/bin/takeover*}
	if [ -n "$current" ] && [ -f "$current/share/man/man1/takeover.1" ] && [ -w "$current/bin" ]; then
		say "$current"
	elif [ -n "${HOME:-}" ]; then
		say "$HOME/.local"
	else
		die "HOME is not set; give --prefix"
	fi
}

fetch() {
	case $1 in
	http://* | https://*)
		has curl || die "downloading needs curl; fetch the archive and checksums.txt, and give the file"
		curl --fail --silent --show-error --location --output "$2" "$1"
		;;
	*) cp -- "${1#file://}" "$2" 2>/dev/null ;;
	esac
}

sha256() {
	if has sha256sum; then
		sha256sum
	elif has shasum; then
		shasum -a 256
	else
		die "verifying the archive needs sha256sum or shasum"
	fi
}

# Each from_ function sets $files to a folder laid out like an unpacked archive.

from_archive() {
	name=${1##*/}
	fetch "$1" "$work/archive" || die "cannot read $1"
	fetch "${1%"$name"}checksums.txt" "$work/checksums.txt" || die "there is no checksums.txt beside $1, so it cannot be verified"
	expected=$(tr -d '\r' <"$work/checksums.txt" | awk -v name="$name" '$2 == name || $2 == "*" name { print tolower($1) }')
	[ -n "$expected" ] || die "checksums.txt does not list $name"
	actual=$(sha256 <"$work/archive")
	[ "${actual%% *}" = "$expected" ] || die "$name does not match its checksum; download it again"
	say "Verified the checksum of $name."
	mkdir "$work/unpacked"
	case $name in
	*.zip) unzip -q "$work/archive" -d "$work/unpacked" ;;
	*) tar -xzof "$work/archive" -C "$work/unpacked" ;;
	esac || die "cannot unpack $name"
	set -- "$work"/unpacked/*
	from_folder "$1"
}

from_git() {
	has git || die "installing from $1 needs git"
	git clone --quiet --depth 1 -- "$1" "$work/checkout" || die "cannot clone $1"
	from_folder "$work/checkout"
}

from_folder() {
	if [ -d "$1/cmd/takeover" ]; then
		has go || die "building needs Go; install it, or give a release archive, which needs none"
		say "Building takeover..."
		files=$work/built
		(cd -- "$1" && CGO_ENABLED=0 go run -trimpath ./tools/dist -stage "$files") || die "the build failed"
	elif [ -d "$1/share/man" ]; then
		files=$1
	else
		die "$1 holds neither takeover's source nor a release; give one as SOURCE (see --help)"
	fi
}

# The new program is tried first and then renamed over the old one, so a running
# session never meets half a file and a wrong archive costs nothing.
place() {
	[ -f "$files/takeover$exe" ] || die "this release is for another system than $(uname -sm)"
	draft=$prefix/bin/.takeover.$$$exe
	{ mkdir -p "$prefix/bin" && cp "$files/takeover$exe" "$draft" && chmod 755 "$draft"; } ||
		die "cannot write to $prefix/bin; choose another folder with --prefix"
	version=$("$draft" --version 2>/dev/null) || die "this release does not run on $(uname -sm)"
	if [ -n "$exe" ] && [ -f "$program" ]; then
		mv -f "$program" "$program.old" # Windows can rename a running program, but not replace it
	fi
	mv -f "$draft" "$program"
	rm -f "$program.old" 2>/dev/null || true
	say "Installed takeover ${version##* } as $program."
	{ remove_extras && cp -R "$files/share" "$prefix/"; } || say "The man pages and shell completions were left out." >&2
}

remove_extras() {
	rm -f "$prefix"/share/man/man1/takeover.1 "$prefix"/share/man/man1/takeover-*.1 \
		"$prefix/share/bash-completion/completions/takeover" \
		"$prefix/share/fish/vendor_completions.d/takeover.fish" \
		"$prefix/share/zsh/site-functions/_takeover"
}

explain_path() {
	found=$(command -v takeover) || found=
	if [ -z "$found" ]; then
		say ""
		say "To run takeover in a terminal too, add this line to your shell's profile:"
		say "  export PATH=\"$prefix/bin:\$PATH\""
	elif ! [ "$found" -ef "$program" ]; then
		say ""
		say "Your PATH finds another takeover first: $found."
	fi
}

uninstall() {
	[ -x "$program" ] || die "there is no $program; give the --prefix that it was installed with"
	if under_sudo; then
		die "first run takeover uninstall --all without sudo; then delete $program and the takeover files under $prefix/share"
	fi
	"$program" uninstall --all
	rm -f "$program"
	remove_extras
	say "Deleted $program."
}

main() {
	prefix='' source='' action=setup flags='' draft='' exe=''
	while [ $# -gt 0 ]; do
		case $1 in
		--prefix)
			[ $# -gt 1 ] || die "--prefix needs a folder"
			prefix=$2
			shift
			;;
		--prefix=*) prefix=${1#*=} ;;
		--no-setup) action=copy ;;
		--uninstall) action=uninstall ;;
		--project | --desktop) flags="$flags $1" ;;
		-h | --help) usage && return ;;
		-*) die "unknown option $1 (see --help)" ;;
		*)
			[ -z "$source" ] || die "give one SOURCE, not both $source and $1"
			source=$1
			;;
		esac
		shift
	done
	[ "$action" = setup ] || [ -z "$flags" ] || die "--no-setup and --uninstall do not go with$flags"
	[ -n "$prefix" ] || prefix=$(default_prefix)
	case $prefix in
	/* | ?:*) ;;
	\~ | \~/*) prefix=$HOME${prefix#?} ;; # the shell leaves --prefix=~ alone
	*) prefix=$PWD/$prefix ;;
	esac
	prefix=${prefix%/}
	case $(uname -s) in MINGW* | MSYS* | CYGWIN*) exe=.exe ;; esac
	program=$prefix/bin/takeover$exe
	if [ "$action" = uninstall ]; then
		uninstall
		return
	fi

	work=$(mktemp -d)
	trap 'rm -rf "$work" ${draft:+"$draft"}' EXIT
	trap 'exit 130' HUP INT TERM
	case $source in
	'')
		[ -f "$0" ] || die "give a SOURCE (see --help)"
		from_folder "$(dirname -- "$0")"
		;;
	*.tar.gz | *.zip) from_archive "$source" ;;
	*://* | *@*:* | *.git) from_git "$source" ;;
	*) from_folder "$source" ;;
	esac
	place
	if [ "$action" = setup ] && under_sudo; then
		say "Now run this without sudo, to set up your own Claude Code: $program install$flags"
	elif [ "$action" = setup ]; then
		say ""
		# shellcheck disable=SC2086 # only the two flags above
		"$program" install $flags
	fi
	explain_path
}

main "$@"
