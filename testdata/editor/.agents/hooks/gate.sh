#!/bin/sh
case $(grep -o '"CommandLine": *"[^"]*"') in
  *"npm publish"*) echo '{"decision":"deny","reason":"Releases are made by CI."}' ;;
  *) echo '{"decision":"ask"}' ;;
esac
