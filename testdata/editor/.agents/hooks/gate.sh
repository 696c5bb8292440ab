#!/bin/sh
case $(cat) in
  *"npm publish"*) echo '{"decision":"deny","reason":"Releases are made by CI."}' ;;
  *) echo '{"decision":"ask"}' ;;
esac
