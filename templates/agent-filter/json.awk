# Reads one line of JSON in which no key that matters is repeated or spelled with an escape. Anything else is refused.
# It fills TYPE and TEXT for the top two levels, by paths such as "cwd" and "tool_input/command".
# In TEXT, \001 stands for an escaped backslash and \002 for an escaped quote.
function read_json(json, root,    pieces, count, at, between, depth, shape, key, outer, path, previous) {
  if (json !~ /^ *[{]/ || json ~ /[\001-\037]/) return 0
  gsub(/\\\\/, "\001", json)
  gsub(/\\"/, "\002", json)
  if (json ~ /\\[^\/bfnrtu]|\\u0000|\\u[0-9a-fA-F]?[0-9a-fA-F]?[0-9a-fA-F]?[^0-9a-fA-F]/) return 0
  # Every quote that is left opens or closes a string, so the even pieces are the strings.
  count = split(json, pieces, "\"")
  if (count % 2 == 0) return 0
  for (at = 1; at <= count; at += 2) {
    between = pieces[at]
    if (between ~ /[SV]/) return 0
    if (between ~ /^ *:/ && depth <= (root == "" ? 2 : 1)) {
      key = pieces[at - 1]
      if (key ~ /[\\\/]/) return 0
      if (depth == 1) outer = key
      path = root (depth == 1 ? key : outer "/" key)
      if (path in TYPE) return 0
      TYPE[path] = between ~ /^ *: *$/ ? "string" : between ~ /^ *: *null/ ? "null" : between ~ /^ *: *[{]/ ? "object" : "other"
      if (TYPE[path] == "string") TEXT[path] = pieces[at + 1]
      # A list of one string.
      else if (between ~ /^ *: *\[ *$/ && pieces[at + 2] ~ /^ *\]/) { TYPE[path] = "list"; TEXT[path] = pieces[at + 1] }
    }
    shape = shape between (at < count ? "S" : "")
    depth += gsub(/[[{]/, "", between) - gsub(/[]}]/, "", between)
  }
  # Valid JSON folds into one value.
  gsub(/true|false|null|-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?/, "V", shape)
  gsub(/ /, "", shape)
  do {
    previous = shape
    gsub(/\[([SV](,[SV])*)?\]|[{](S:[SV](,S:[SV])*)?[}]/, "V", shape)
  } while (shape != previous)
  return shape == "V"
}

function text_at(path) {
  return path in TEXT ? TEXT[path] : ""
}

# gsub is of no use here: awks disagree on a backslash in its replacement.
function replace(text, old, new,    at, done) {
  while ((at = index(text, old)) > 0) {
    done = done substr(text, 1, at - 1) new
    text = substr(text, at + length(old))
  }
  return done text
}

# Empty for text with an escape that commands seldom have.
function unescaped(text) {
  text = replace(replace(replace(text, "\\n", "\n"), "\\t", "\t"), "\\/", "/")
  text = replace(replace(replace(replace(text, "\\u0026", "&"), "\\u0027", "'"), "\\u003c", "<"), "\\u003e", ">")
  return index(text, "\\") ? "" : replace(replace(text, "\002", "\""), "\001", "\\")
}
