# Starts one conversation for each pull request that waits for review and has not had one.
set -eu

most=3 # a day's conversations; the rest wait for the next run
seen=$ANTIGRAVITY_EXECUTABLE_DATA_DIR/seen
touch "$seen"

# Only numbers go into the prompt: a title is a stranger's text.
numbers=$(gh pr list --repo "$REPOSITORY" --search 'review-requested:@me draft:false' --json number --jq '.[].number')

started=0
for number in $numbers; do
  if [ "$started" -eq "$most" ]; then break; fi
  if grep -qxF "$number" "$seen"; then continue; fi
  agentapi new-conversation --title="Review #$number" -- \
    "Read pull request $number of $REPOSITORY with gh pr view and gh pr diff. Summarize it and list its risks. Change nothing."
  echo "$number" >>"$seen" # only now, so that a failed start is tried again
  started=$((started + 1))
done
echo "conversations started: $started"
