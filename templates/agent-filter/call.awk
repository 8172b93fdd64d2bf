# Takes an agent's payload. For a call that only reads it prints five lines, and for any other nothing:
# the event, the folder, the command's words or "-", the session or "-", and the marks for Guardian's count.
{ payload = $0 }

END {
  agent = ENVIRON["AGENT"]
  if (NR != 1 || !read_json(payload, "") || !find_form()) exit
  if (is_among(tool, READING_TOOLS[form])) WORDS = "-"
  else if (!is_among(tool, SHELL_TOOLS[form]) || !only_reads(command_in(COMMAND_AT[form]))) exit

  folder = text_at("cwd") != "" ? text_at("cwd") : text_at("workspace_roots")
  if (folder !~ /^\// || folder ~ /[\\\001\002]|\/[.][.](\/|$)/) exit
  session = "-"
  if (EVENT[form] == "after-tool") {
    session = text_at("session_id")
    if (session == "") session = text_at("conversation_id")
    if (session == "") session = text_at("sessionId")
    if (session !~ /^[a-zA-Z0-9_-][a-zA-Z0-9_.-]*$/ || length(session) > 100 || has_mail(session)) exit
    if (is_among(agent, FAILS_AFTER_TOOL) && tolower(payload) ~ MAY_SHOW_FAILURE) exit
  }
  marks = "."
  for (size = length(payload); size > BYTES_A_MARK; size -= BYTES_A_MARK) marks = marks "+"
  print EVENT[form] "\n" folder "\n" tolower(WORDS) "\n" session "\n" marks
}

# Sets `form` and `tool`.
function find_form() {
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

# Whether Guardian may have a note for this session.
function has_mail(session,    letter) {
  while ((getline letter <ENVIRON["MAIL_FILE"]) > 0)
    if (index(letter, "\"session\":\"" session "\"") || !index(letter, "\"personal\":true")) return 1
  return 0
}
