# shellcheck shell=bash
# Bash completion for stagescope. Subcommands and options are read from --help, so they cannot go stale.

_stagescope() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=("$1") help words="" subcommands word depth=1
    while :; do
        help=$("${command[@]}" --help 2>/dev/null)
        subcommands=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\).*/\1/p' <<<"$help")
        word=${COMP_WORDS[depth]}
        if ((depth >= COMP_CWORD)) || [[ -z $word ]] || ! grep -qxF -- "$word" <<<"$subcommands"; then break; fi
        command+=("$word")
        ((depth++))
    done

    # The help of an option with a fixed set of values ends "one of: a, b, c".
    local choices='s/.*[Oo]ne of: //p'
    if [[ $current == -* ]]; then
        words=$(grep -oE '^  (-[a-z],)?--[a-z-]+' <<<"$help" | tr , ' ')
    elif [[ $previous == --* ]]; then
        words=$(grep -E -- "^  $previous " <<<"$help" | sed -n "$choices" | tr -d ,)
    elif ((depth == COMP_CWORD)); then
        words="$subcommands $(grep '^  VIEW ' <<<"$help" | sed -n "$choices" | tr -d ,)"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ $current != -* && -n $subcommands ]] && ((depth == 1 && COMP_CWORD == 1)); then
        compopt -o plusdirs 2>/dev/null
    fi
    return 0
}

complete -o default -F _stagescope stagescope
