# The backslashes keep out the user's aliases, and `builtin` keeps out their functions.

_roll_complete() {
    \builtin local word words
    # bash splits `--format=csv` in three.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2"; do
        [[ $word == = ]] || words+=("--complete=$word")
    done
    \builtin mapfile -t COMPREPLY < <(\builtin command roll init bash "${words[@]}" 2>/dev/null)
    COMPREPLY=("${COMPREPLY[@]%%$'\t'*}")
}

_roll_quote() {
    \builtin local quoted mark='${_roll_nothing[_roll_continued=1]-}'
    if [[ -z ${_roll_continued-} && $READLINE_LINE == *'roll '* ]] &&
        quoted=$(\builtin command roll init bash --quote="$READLINE_LINE" 2>/dev/null); then
        READLINE_LINE=$quoted
    fi
    _roll_continued=
    # A later line of a command could be inside quotes or a here-document, and its prompt tells us.
    # The mark is added this late because themes replace that prompt.
    [[ ${PS2-} == *"$mark"* ]] || PS2=$mark${PS2-}
}

_roll_new_command() {
    \builtin local status=$?
    _roll_continued=
    # Enter redraws the prompt's line. These spaces wrap only if there is output on it to save.
    [[ ${TERM-dumb} == dumb ]] || \builtin printf '%*s\r' "${COLUMNS-0}" '' >&2
    \builtin return "$status"
}

# Enter becomes two private keys: ours, and one that does whatever Enter did.
_roll_bind() {
    \builtin local map="$1" key="$2" ours='\e[1991~' theirs="\e[1991;$3~" n=$'\n' old
    if [[ $n$(\builtin bind -m "$map" -X) =~ $n\""$key"\":?\ \"([^$n]*)\" ]]; then
        # Reading takes off the backslashes that the listing adds.
        \builtin read old <<<"${BASH_REMATCH[1]}"
        \builtin bind -m "$map" -x "\"$theirs\": $old"
    elif [[ $n$(\builtin bind -m "$map" -ps) =~ $n\""$key"\":([^$n]*) && ${BASH_REMATCH[1]} != *"$ours"* ]]; then
        \builtin bind -m "$map" "\"$theirs\":${BASH_REMATCH[1]}"
    else
        \builtin return 0
    fi
    # Ending on "$_" leaves that variable as the last command set it.
    \builtin bind -m "$map" -x "\"$ours\": _roll_quote \"\$_\""
    \builtin bind -m "$map" "\"$key\": \"$ours$theirs\""
}

\builtin complete -o bashdefault -o default -F _roll_complete roll

if [[ $- == *i* && ${BASH_VERSINFO[0]} -ge 5 && (-o emacs || -o vi) ]]; then
    for _roll_map in emacs vi-insert vi-command; do
        _roll_bind "$_roll_map" '\C-m' 1
        _roll_bind "$_roll_map" '\C-j' 2
    done
    if [[ "${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}" != *_roll_new_command* ]]; then
        # bash-preexec takes whatever follows it in PROMPT_COMMAND for the user's command.
        if [[ ${bash_preexec_imported-} ]]; then
            precmd_functions+=(_roll_new_command)
        else
            PROMPT_COMMAND=${PROMPT_COMMAND-}$'\n_roll_new_command'
        fi
    fi
fi
