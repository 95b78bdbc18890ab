#compdef provd
_provd() {
	local -a choices
	choices=(${(f)"$(provd completion --words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#choices )); then
		compadd -- $choices
	else
		_files
	fi
}
if [[ $funcstack[1] == _provd ]]; then
	_provd "$@"
else
	compdef _provd provd
fi
