# fish completion for provd
function __provd_words
    set -l typed (commandline -opc)
    set -e typed[1]
    set -l partial (commandline -ct)
    provd completion --words -- $typed "$partial" 2>/dev/null | string match '*'
end
complete -c provd -n '__provd_words >/dev/null' -f -a '(__provd_words)'
