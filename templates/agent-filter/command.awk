# As onlyReads in src/guard/only-reads.ts, from whose patterns and table TOKEN, ONLY and UNLESS are generated.
# It leaves the command's words in WORDS, as "|git status|head -3".
function only_reads(command,    rest, at, kind, token, simple, in_word, is_joined) {
  if (command == "" || length(command) > LONGEST_COMMAND) return 0
  if (match(command, /^[a-z0-9]+ /) && !is_among(substr(command, 1, RLENGTH - 1), READING_PROGRAMS)) return 0
  for (rest = command "\n"; rest != ""; ) {
    for (at = 1; at in TOKEN && !match(rest, TOKEN[at]); at++) continue
    if (!(at in TOKEN)) return 0
    kind = TOKEN_KIND[at]
    token = substr(rest, 1, RLENGTH)
    rest = substr(rest, RLENGTH + 1)
    if (kind == "separator") {
      # The guard stops what it cannot parse, such as an operator that lacks a side.
      if (simple == "" ? token !~ /\n/ : !is_read_only(substr(simple, 2))) return 0
      if (simple != "") is_joined = token ~ /[|&]/
      simple = ""
    } else if (kind == "discardedOutput" && rest !~ /^[ \t\n;|&]/) return 0
    if (kind == "separator" || kind == "discardedOutput" || kind == "blank") {
      in_word = 0
      continue
    }
    if (kind != "bare") token = substr(token, 2, length(token) - (kind == "escaped" ? 1 : 2))
    gsub(/[ \t\n]/, "_", token)
    simple = simple (in_word ? "" : " ") token
    in_word = 1
  }
  return !is_joined
}

function is_read_only(words,    program, args) {
  program = substr(words, 1, index(words " ", " ") - 1)
  args = substr(words, length(program) + 1)
  WORDS = WORDS "|" program " " args
  if (!is_among(program, READING_PROGRAMS)) return 0
  return (!(program in ONLY) || args ~ ONLY[program]) && !(program in UNLESS && args ~ UNLESS[program])
}

function is_among(word, list) {
  return word != "" && !index(word, " ") && index(" " list " ", " " word " ")
}
