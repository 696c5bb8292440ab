# Stop: tells a chat channel that the agent has finished. Set CHAT_WEBHOOK_URL to an
# incoming webhook that takes {"text": "..."}; without it, this does nothing.
set -u

payload=$(cat)

# Prints a field whose value is one plain word. Quotes inside the user's prompt are
# escaped, so text there cannot pass for a field.
field() {
  printf '%s\n' "$payload" | sed -n "s/.*\"$1\": *\"\{0,1\}\([A-Za-z0-9_-]*\).*/\1/p"
}

[ -n "${CHAT_WEBHOOK_URL:-}" ] || exit 0
[ "$(field fullyIdle)" = true ] || exit 0 # a background task is still running

reason=$(field terminationReason)
case $reason in
  NO_TOOL_CALL) outcome="finished" ;;
  USER_CANCELED) exit 0 ;;
  *) outcome="stopped early ($reason)" ;;
esac

# The hook runs in .agents/. Only characters that are safe inside JSON are kept.
project=$(basename "$(dirname "$PWD")" | tr -cd 'A-Za-z0-9 ._-')
message="Antigravity $outcome in $project, conversation $(field conversationId)"

# The URL is a credential, so it goes on standard input, where ps cannot see it.
# Standard output is the hook's reply, and a chat outage must not fail the hook.
printf 'url = "%s"\n' "$CHAT_WEBHOOK_URL" |
  curl --config - --fail --silent --show-error --max-time 5 \
    --header 'Content-Type: application/json' --data "{\"text\": \"$message\"}" >/dev/null ||
  echo "notify-chat: the message was not delivered" >&2
