# The backslashes keep out the user's aliases, and `builtin` keeps out their functions.

_roll_complete() {
    \builtin local -a asked found
    asked=("${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}")
    found=(${(f)"$(\builtin command roll init zsh "${(@)asked/#/--complete=}" 2>/dev/null)"})
    if (( $#found )); then
        found=("${(@)${(@)found//:/\\:}/$'\t'/:}")
        \_describe roll found
    else
        \builtin compset -P '--[a-z]##='
        \_files
    fi
}

_roll_quote() {
    \builtin local quoted
    if [[ $CONTEXT == start && $BUFFER == *'roll '* ]] &&
        quoted=$(\builtin command roll init zsh --quote="$BUFFER" 2>/dev/null); then
        BUFFER=$quoted
    fi
    \builtin return 0
}

# `compdef` is there only after `compinit`.
if (( ${+functions[compdef]} )); then
    \compdef _roll_complete roll
fi

if [[ -o interactive ]] && \builtin zmodload zsh/zle; then
    \builtin autoload -Uz add-zle-hook-widget
    \add-zle-hook-widget line-finish _roll_quote
fi
