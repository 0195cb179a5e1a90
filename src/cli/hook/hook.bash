_roll_quote() {
    local quoted
    if [[ -z ${_roll_continued-} && $READLINE_LINE == 'roll '* ]] &&
        quoted=$(command roll init bash --quote="$READLINE_LINE" 2>/dev/null); then
        READLINE_LINE=$quoted
    fi
    _roll_continued=
}

_roll_new_command() {
    local status=$?
    _roll_continued=
    return $status
}

# Enter becomes two private keys: ours, and one that does whatever Enter did.
_roll_bind() {
    local map=$1 key=$2 ours='\e[1991~' theirs="\e[1991;$3~" old
    old=$({ bind -m "$map" -p; bind -m "$map" -s; } | grep -F "\"$key\": " | head -n 1)
    if [[ $old ]]; then
        bind -m "$map" "\"$theirs\":${old#*:}"
    elif old=$(bind -m "$map" -X | grep -F "\"$key\""); then
        bind -m "$map" -x "\"$theirs\": $(sed 's/^"[^"]*":* "//; s/"$//; s/\\\(.\)/\1/g' <<<"$old")"
    fi
    # Ending on "$_" leaves that variable as the last command set it.
    bind -m "$map" -x "\"$ours\": _roll_quote \"\$_\""
    bind -m "$map" "\"$key\": \"$ours$theirs\""
}

if [[ $- == *i* && ${BASH_VERSINFO[0]} -ge 5 && $(bind -m emacs -s) != *'[1991~'* ]]; then
    for _roll_map in emacs vi-insert vi-command; do
        _roll_bind $_roll_map '\C-m' 1
        _roll_bind $_roll_map '\C-j' 2
    done
    # A later line of a command could be inside quotes or a here-document.
    PS2='${_roll_nothing[_roll_continued=1]-}'${PS2-}
    PROMPT_COMMAND=${PROMPT_COMMAND-}$'\n_roll_new_command'
fi
