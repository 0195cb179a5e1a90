# Quotes the line, and then runs the commands that Enter was bound to.
function _roll_quote
    set -l line (commandline | string collect)
    if string match -q 'roll *' -- $line; and not commandline --paging-mode
        and set -l quoted (command roll init fish --quote=$line 2>/dev/null | string collect)
        commandline --replace -- $quoted
    end
    for action in $argv
        if contains -- $action (bind --function-names)
            commandline --function $action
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
            bind --silent --mode $mode $key | string replace -r '^bind (--preset )?' '' | tail -n 1 | read -lat old
            and not string match -q '_roll_quote *' -- $old
            and argparse M= m= -- $old
            and bind --mode $mode -m$_flag_m $key "_roll_quote $(string escape -- $argv[2..] | string join ' ')"
        end
    end
    functions --erase _roll_bind
end
