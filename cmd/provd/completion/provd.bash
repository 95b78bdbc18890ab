# bash completion for provd
_provd() {
	local IFS=$'\n'
	# shellcheck disable=SC2207 # mapfile is missing from the bash of macOS
	COMPREPLY=($(provd completion --words -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _provd provd
