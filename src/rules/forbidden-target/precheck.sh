# shellcheck shell=sh
# shellcheck disable=SC2154 # set by the hook and the compiled policy
_tab='	'

# 1 is grep's answer where nothing matches. Its failure counts as a match.
_grep_finds() {
  _feed "$1" | LC_ALL=C grep -aqiE -e "$2"
  [ $? != 1 ]
}

# Whether the paths in $1, each between a tab and a line end, may hold what a link in $_linked leads to or through.
_may_be_linked() {
  IFS=$_nl
  for _text in $_linked; do
    IFS=/
    _part=.
    for _next_part in $_text; do
      case $1 in *["$_tab"/]"$_part"["$_nl"]*) unset IFS && return 0 ;; esac
      _part=${_next_part:-$_part}
    done
    unset IFS
    case $_part in . | ..) return 0 ;; esac
    case $1 in *["$_tab"/]"$_part"["$_nl"/]*) return 0 ;; esac
  done
  unset IFS
  return 1
}

# Sets $_linked to the text of each link in the commit $1 that may be a target, or be reached through one.
_find_links() {
  _linked=
  _links=$({ GIT_NO_LAZY_FETCH=1 git -c core.quotePath=false ls-tree -r --full-tree "$1" 2>/dev/null || echo failed; } |
    LC_ALL=C grep -aE '^(120000|failed)')
  # 1 is grep's answer where there are no links.
  [ $? -le 1 ] || return 1
  case $_links in *failed) return 1 ;; esac
  while _may_be_forbidden "$_links$_nl" || _may_be_linked "$_links$_nl"; do
    IFS=$_nl
    # shellcheck disable=SC2086 # one argument a line
    set -- $_links
    unset IFS
    _links='' _ids=''
    for _link; do
      if _may_be_forbidden "$_link$_nl" || _may_be_linked "$_link$_nl"; then
        _link=${_link#* blob }
        _ids=$_ids$_nl${_link%%"$_tab"*}
      else
        _links=$_links$_nl$_link
      fi
    done
    [ -n "$_ids" ] || break
    _linked=$_linked$(_feed "${_ids#?}" | git cat-file --batch= 2>/dev/null) || return 1
  done
}

# Listing a tree is slow, so the answer is kept, above a line that names the commits for which it holds.
_leaves_links_alone() {
  _linked='' _key=''
  if [ -r "$_state/links" ]; then
    while IFS= read -r _text; do
      case $_text in "// $_filter_id "*) _key=$_text && break ;; "// "*) break ;; esac
      _linked=$_linked$_nl$_text
    done <"$_state/links"
  fi
  # A commit that has passed has the links of its parent.
  _same=$_from
  ! _find_passed_parent "$_from" || _same=$_parent
  case $_key in
    *" $_from "* | *" ${_to:-none} "* | *" $_same "*) ;;
    *) _key='' && { _find_links "$_from" || return 1; } ;;
  esac
  ! _may_be_linked "$_diff$_nl" || return 1
  case $_key in *" ${_to:-$_from} "*) return 0 ;; esac
  # Overwritten in place: ext4 flushes a file that is truncated.
  { printf '%s\n' "${_linked:+${_linked#?}$_nl}// $_filter_id $_from ${_to:-$_from} " 1<>"$_state/links"; } 2>/dev/null
  return 0
}
