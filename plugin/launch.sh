#!/bin/sh
# Runs the installed takeover for the plugin, or says how to get it.

told=${CLAUDE_PLUGIN_DATA:+$CLAUDE_PLUGIN_DATA/told-missing}

for program in takeover "$HOME/.local/bin/takeover" "$HOME/go/bin/takeover" /usr/local/bin/takeover; do
	# In some shells, command -v accepts a path that cannot be run.
	case $program in
	*/*) [ -x "$program" ] || continue ;;
	*) command -v "$program" >/dev/null 2>&1 || continue ;;
	esac
	[ ! -e "$told" ] || rm -f "$told"
	exec "$program" "$@"
done

missing="The takeover plugin needs the takeover program. To get it, run ./install.sh --no-setup in takeover's source or release folder."

case $1 in
session-start)
	# Nobody sees the message in a headless run, so that would not count as telling.
	case $CLAUDE_CODE_ENTRYPOINT in sdk-*) exit 0 ;; esac
	[ ! -e "$told" ] || exit 0
	{ mkdir -p "$CLAUDE_PLUGIN_DATA" && touch "$told"; } 2>/dev/null
	printf '{"systemMessage": "%s"}\n' "$missing"
	;;
hook)
	# Otherwise Claude would write a handover that nothing saves.
	if grep -Eq '"prompt": ?"/(takeover:)?(handover|takeover)[" \\]'; then
		printf '{"systemMessage": "No handover is saved or loaded. %s"}\n' "$missing"
	fi
	;;
*)
	echo "$missing" >&2
	exit 1
	;;
esac
exit 0
