# Bash completion for tenon and for any server built on tenon_main. The program itself says what
# may come next, so this knows no command, option or tool. For a server of your own, link this file
# under its name in a completions folder, or source it and run: complete -F _tenon_complete NAME

_tenon_complete() {
    local line=${COMP_LINE:0:COMP_POINT} program=${1/#\~\//$HOME/} words offers offer
    # COMP_WORDS is also split at = and @. The dot keeps a last word that is still empty.
    # shellcheck disable=SC2162 # a backslash quotes here, as it does on the line
    read -a words <<<"$line."
    local typed=${words[${#words[@]} - 1]%.}
    words[${#words[@]} - 1]=$typed
    offers=$(TENON_COMPLETE=1 "$program" "${words[@]:1}" </dev/null 2>/dev/null)

    case $offers in
    :files | :folders)
        local path=${typed#*=} kind=file
        path=${path#[@\"\']}
        [[ $offers == :files ]] || kind=directory
        offers=$(compgen -A "$kind" -P "${typed%"$path"}" -- "$path")
        compopt -o filenames 2>/dev/null
        # With an @ before it, Readline does not see that it is a folder.
        [[ $typed != *=@* || ! -d ${offers#*=@} ]] || offers+=/
        ;;
    esac
    [[ $offers != *[=./] ]] || compopt -o nospace 2>/dev/null

    # Readline replaces only $2, the part after any = or :.
    COMPREPLY=()
    [[ -z $offers ]] || while IFS= read -r offer; do
        COMPREPLY+=("${offer#"${typed%"${2//\\/}"}"}")
    done <<<"$offers"
}

_tenon_name=${BASH_SOURCE[0]##*/}
complete -F _tenon_complete "${_tenon_name%.bash}"
unset _tenon_name
