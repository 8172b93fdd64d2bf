# Takes the start of an agent's payload, and prints it back after a "=", percent-encoded. Where the program may have
# nothing to do, more lines follow: the event, the session or "-", and for a call that only reads its folder, the
# command's words or "-", and the marks for Guardian's count.
BEGIN { RS = "\001" }

{ payload = NR == 1 ? $0 : payload RS $0 }

END {
  encoded = percent_encoded(payload)
  print "=" encoded
  fflush()
  if (ENVIRON["SAFETY_HOOKS_EVENT"] == "notes") look_for_notes()
  # A pattern cannot portably ask for a NUL.
  else if (length(payload) < CHUNK && !index(encoded, "%00")) look_at_call(ENVIRON["AGENT"])
}

# Its payload is often too long to be read whole, and a wrong session would only delay a note.
function look_for_notes(    parts) {
  if (!match(payload, /"session_id": *"[^"]*"/)) return
  split(substr(payload, RSTART, RLENGTH), parts, "\"")
  if (has_no_mail(parts[4])) print "notes\n" parts[4]
}

function look_at_call(agent,    folder, session, marks, size) {
  sub(/\n$/, "", payload)
  if (!read_json(payload, "") || !find_form(agent)) return
  if (is_among(tool, READING_TOOLS[form])) WORDS = "-"
  else if (!is_among(tool, SHELL_TOOLS[form]) || !only_reads(command_in(COMMAND_AT[form]))) return

  folder = text_at("cwd") != "" ? text_at("cwd") : text_at("workspace_roots")
  if (folder !~ /^\// || folder ~ /[\\\001\002]|\/[.][.](\/|$)/) return
  session = "-"
  if (EVENT[form] == "after-tool") {
    session = text_at("session_id")
    if (session == "") session = text_at("conversation_id")
    if (session == "") session = text_at("sessionId")
    if (!has_no_mail(session)) return
    if (is_among(agent, FAILS_AFTER_TOOL) && tolower(payload) ~ MAY_SHOW_FAILURE) return
  }
  marks = "."
  for (size = length(payload); size > BYTES_A_MARK; size -= BYTES_A_MARK) marks = marks "+"
  print EVENT[form] "\n" session "\n" folder "\n" tolower(WORDS) "\n" marks
}

# Sets `form` and `tool`.
function find_form(agent) {
  for (form = 1; form in AGENT; form++) {
    if (AGENT[form] != agent || EVENT_NAME[form] != text_at("hook_event_name") || !has_only_fields_of(form)) continue
    tool = TOOL_AT[form] == "" ? SHELL_TOOLS[form] : text_at(TOOL_AT[form])
    return 1
  }
  return 0
}

# The program passes over a field that it does not know. Any other could change what the call means.
function has_only_fields_of(form,    path) {
  for (path in TYPE) {
    if (!is_among(path, KNOWN_FIELDS)) continue
    if (!is_among(path, FIELDS[form] " " COMMON_FIELDS)) return 0
    if (is_among(path, TEXT_FIELDS) && TYPE[path] != "string" && TYPE[path] != "null") return 0
    if (path == "workspace_roots" && TYPE[path] != "list") return 0
  }
  return 1
}

function command_in(path,    holder) {
  holder = substr(path, 1, index(path, "/") - 1)
  # Some agents send an object as JSON text.
  if (holder != "" && TYPE[holder] == "string" && !read_json(unescaped(TEXT[holder]), holder "/")) return ""
  if (holder != "" && TYPE[holder] != "string" && TYPE[holder] != "object") return ""
  return TYPE[path] == "string" ? unescaped(TEXT[path]) : ""
}

# Whether Guardian is sure to have no note for this session. Its id must be fit to name a file.
function has_no_mail(session,    file, letter) {
  if (session !~ /^[a-zA-Z0-9_-][a-zA-Z0-9_.-]*$/ || length(session) > 100) return 0
  RS = "\n"
  file = ENVIRON["STATE"] "/guardian/mail.jsonl"
  while ((getline letter <file) > 0)
    if (index(letter, "\"session\":\"" session "\"") || !index(letter, "\"personal\":true")) return 0
  return 1
}

function percent_encoded(text,    bytes, code, byte) {
  gsub(/%/, "%25", text)
  gsub(/\n/, "%0a", text)
  if (!match(text, /[^ -~]/)) return text
  for (code = 1; code < 256; code++) bytes = bytes sprintf("%c", code)
  do byte = substr(text, RSTART, 1)
  while (gsub(byte, sprintf("%%%02x", index(bytes, byte)), text) && match(text, /[^ -~]/))
  return text
}
