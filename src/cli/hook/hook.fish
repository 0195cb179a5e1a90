# `builtin` keeps out the user's functions.

function _roll_complete
    set -l words (builtin commandline -opc)[2..]
    set -l typed (builtin commandline -ct)
    command roll init fish --complete=$words --complete="$typed" 2>/dev/null | string match -e ''
end

builtin complete --command roll --no-files --condition '_roll_complete >/dev/null' --arguments '(_roll_complete)'

# Quotes the line, and then runs the commands that Enter was bound to.
function _roll_quote
    set -l line (builtin commandline | string collect)
    if string match -q '*roll *' -- $line; and not builtin commandline --paging-mode
        and set -l quoted (command roll init fish --quote=$line 2>/dev/null | string collect)
        and test "$quoted" != "$line"
        builtin commandline --replace -- $quoted
        builtin commandline --function suppress-autosuggestion
    end
    for action in $argv
        if builtin contains -- $action (builtin bind --function-names)
            builtin commandline --function $action
        else
            eval $action
        end
    end
end

# It waits for a prompt, as the user's own bindings are not set before that.
function _roll_bind --on-event fish_prompt
    set -l keys \r \n
    string match -q '3.*' $version; or set keys enter ctrl-j
    for mode in default insert
        for key in $keys
            set -l bindings (builtin bind --silent --mode $mode $key)
            and string replace -r '^bind (--preset )?' '' -- $bindings[-1] | read -lat old
            and not string match -q '_roll_quote *' -- $old
            and argparse M= m= -- $old
            and builtin bind --mode $mode -m$_flag_m $key "_roll_quote $(string escape -- $argv[2..] | string join ' ')"
        end
    end
    builtin functions --erase _roll_bind
end
