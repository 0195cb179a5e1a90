_roll_quote() {
    local quoted
    if [[ $CONTEXT == start && $BUFFER == 'roll '* ]] &&
        quoted=$(command roll init zsh --quote="$BUFFER" 2>/dev/null); then
        BUFFER=$quoted
    fi
    return 0
}

if [[ -o interactive ]] && zmodload zsh/zle; then
    autoload -Uz add-zle-hook-widget
    add-zle-hook-widget line-finish _roll_quote
fi
