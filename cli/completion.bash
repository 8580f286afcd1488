# Bash completion for berth, which lists the candidates itself.
# shellcheck shell=bash

_berth() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" completion "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} == :files ]]; then
    COMPREPLY=("${COMPREPLY[@]:1}")
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    compopt -o filenames
  fi
  [[ ${COMPREPLY[0]-} != *[.=] ]] || compopt -o nospace
}

complete -F _berth berth
